from kille_project.environment import GROUPS
from kille_project.manual.reference.markdown import page, table

_INTRODUCTION = """Kille is set up by environment variables, and needs none to start:

```shell
KILLE_OPEN_SIGNUP=1 kille serve
```

[Running a server](../guides/operator.md) says where to put them."""


def reference() -> str:
    parts = [_INTRODUCTION]
    for title, group in GROUPS.items():
        rows = [(f"`{name}`", each.default and f"`{each.default}`", each.meaning) for name, each in group.items()]
        parts += [f"## {title}", table(("variable", "default", "meaning"), rows)]
    return page("Settings", parts)

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kille_project.settings")
os.environ.setdefault("KILLE_POOL_SIZE", "16")

application = get_wsgi_application()

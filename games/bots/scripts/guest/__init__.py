"""What runs inside the sandbox, under the name `_sandbox`. The service never imports it.

Its modules are imported once, as the sandbox is built, and every instance begins as a copy of the memory that they
leave. None of this is a defence: a script can change it all, and the service trusts nothing that it sends.
"""

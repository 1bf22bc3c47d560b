from tests.declared_keys import only_declared_keys  # noqa: F401

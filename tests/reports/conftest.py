from tests.audit.conftest import night

__all__ = ["night"]

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class WebConfig(AppConfig):
    name = "afterword.server.web"

    def ready(self) -> None:
        # Importing these modules is what connects a feature's signal receivers and job handlers.
        autodiscover_modules("receivers", "work")

"""The JSONQL SDK behind Django."""

import logging

import service
from django.conf import settings
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.http import JsonResponse
from django.urls import path
from jsonql.adapters import JsonQLDjangoMongoView, JsonQLDjangoView

settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1", "localhost"])
application = get_wsgi_application()

view = JsonQLDjangoMongoView if service.IS_MONGO else JsonQLDjangoView
urlpatterns = [
    path("health", lambda _: JsonResponse({"status": "ok"})),
    path("<path:path>", view.as_view(options=service.options(lambda request: request.GET))),
]

if __name__ == "__main__":
    logging.getLogger("django.server").setLevel(logging.ERROR)
    # The SDK's driver has one connection, which threads must not share.
    run("127.0.0.1", service.PORT, application, threading=False)

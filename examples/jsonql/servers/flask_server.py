"""The JSONQL SDK behind Flask."""

import logging

import service
from flask import Flask
from jsonql.adapters import create_flask_blueprint, create_flask_mongo_blueprint

app = Flask(__name__)


@app.get("/health")
def health() -> dict[str, str]:
    return {"status": "ok"}


blueprint = create_flask_mongo_blueprint if service.IS_MONGO else create_flask_blueprint
app.register_blueprint(blueprint(service.options(lambda request: request.args)))

if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    # The SDK's driver has one connection, which threads must not share.
    app.run(host="127.0.0.1", port=service.PORT, threaded=False)

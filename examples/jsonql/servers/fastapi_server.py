"""The JSONQL SDK behind FastAPI."""

import service
import uvicorn
from fastapi import FastAPI
from jsonql.adapters import create_fastapi_mongo_router, create_fastapi_router

app = FastAPI()


@app.get("/health")
def health() -> dict[str, str]:
    return {"status": "ok"}


router = create_fastapi_mongo_router if service.IS_MONGO else create_fastapi_router
app.include_router(router(service.options(lambda request: request.query_params)))

if __name__ == "__main__":
    uvicorn.run(app, host="127.0.0.1", port=service.PORT, log_level="warning")

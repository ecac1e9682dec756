"""Running the app on a socket that is already listening."""

import socket
from threading import Thread

import uvicorn
from streamlit import config
from streamlit.web import bootstrap

from pages.shared.growth import grow_for_visitors
from wsi_core.storage.home import APP_ROOT


def serve(listener: socket.socket, shared: bool) -> None:
    host, port = listener.getsockname()[:2]
    options = {"server.address": host, "server.port": port}
    if shared:
        options |= {
            "server.allowedHosts": ["*"],
            "server.maxUploadSize": 20,
            "client.showErrorDetails": "none",
        }
        Thread(target=grow_for_visitors, daemon=True).start()
    config._main_script_path = str(APP_ROOT / "app.py")  # .streamlit/ is found beside it
    bootstrap.load_config_options(options)
    settings = uvicorn.Config(
        "app:app",
        log_level="warning",
        ws_max_size=config.get_option("server.maxMessageSize") * 2**20,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(settings).run([listener])

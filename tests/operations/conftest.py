import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


@pytest.fixture
def webhook(monkeypatch):
    """Serve HOTWORDS_ALERT_URLS on loopback, and append each request's body to `alerts`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.alerts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.status_code)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.alerts, server.status_code, server.token = [], 200, "0123456789abcdefsecret"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"json://127.0.0.1:{server.server_port}/{server.token}"
        monkeypatch.setenv("HOTWORDS_ALERT_URLS", url)
        yield server
        server.shutdown()

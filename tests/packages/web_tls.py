"""requests over TLS, which must check the certificate."""

import gzip
import http.server
import pathlib
import ssl
import threading
import warnings

warnings.simplefilter("error")
import requests

PEM = str(pathlib.Path(__file__).parent.parent / "modules/data/localhost.pem")
BODY = "héllo\n" * 100_000


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        body = gzip.compress(BODY.encode())
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(PEM, password="secret")
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
server.socket = context.wrap_socket(server.socket, server_side=True)
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"https://127.0.0.1:{server.server_port}/"

with requests.Session() as session:
    for _ in range(3):
        assert session.get(url, verify=PEM).text == BODY
try:
    requests.get(url)
except requests.exceptions.SSLError as error:
    assert "CERTIFICATE_VERIFY_FAILED" in str(error), error
else:
    raise AssertionError("an unknown certificate was accepted")
server.shutdown()
server.server_close()
print("ok")

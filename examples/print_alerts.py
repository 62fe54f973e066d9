"""Prints the alerts that it is sent, so that you can see one without Slack or email.

    python examples/print_alerts.py [PORT]

Enter its address under Settings, Alerts, Webhook. A real receiver should also verify the signature.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer


class PrintAlert(BaseHTTPRequestHandler):
    def do_POST(self):
        alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        print(json.dumps(alert, indent=2), flush=True)
        self.send_response(204)
        self.end_headers()


server = HTTPServer(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8402), PrintAlert)
print(f"Waiting for alerts at http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()

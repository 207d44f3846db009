"""A reader of the feed, and a receiver of webhooks on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from django.utils import timezone

from games.feed import deliveries
from games.feed.models import Change, Delivery, Webhook


def deliver():
    """A turn for every webhook, in this thread."""
    Change.objects.number()
    for webhook in Webhook.objects.unscoped():
        deliveries.serve(webhook.pk, webhook.leased_until)


def fall_due():
    """As if every wait were over."""
    Webhook.objects.unscoped().update(throttled_until=None)
    Delivery.objects.exclude(next_try_at=None).update(next_try_at=timezone.now())
    deliver()


class Follower:
    def __init__(self, api, *, from_now=True):
        self.api, self.cursor = api, None
        if from_now:
            self.news()

    def news(self, **query):
        """The types and ids since the last call."""
        found, more = [], True
        while more:
            page = self.api.get("changes/", **query, **({"after": self.cursor} if self.cursor else {}))
            found += [(row["type"], row["ids"]) for row in page["results"]]
            self.cursor, more = page["cursor"], page["more"]
        return found


class Receiver:
    """Answers with each of `replies` in turn and then with 204.

    A reply is a status, a status with headers, or a function of the handler.
    """

    def __init__(self, *replies):
        self.requests, self.replies, self.closing = [], list(replies), threading.Event()
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                receiver.requests.append((self.rfile.read(int(self.headers["content-length"])), dict(self.headers)))
                reply = receiver.replies.pop(0) if receiver.replies else 204
                if callable(reply):
                    return reply(self)
                status, headers = reply if isinstance(reply, tuple) else (reply, {"Location": receiver.url})
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                return self.end_headers()

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/hook"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()

    def drip(self, handler):
        """Never finishes its answer, and never falls silent either."""
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        while not self.closing.wait(0.05):
            try:
                handler.wfile.write(b"a")
            except OSError:
                return

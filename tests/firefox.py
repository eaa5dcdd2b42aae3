"""Firefox over WebDriver BiDi, with the few of Playwright's calls that the tests make.

Playwright itself drives only its own build of Firefox, and not a distribution's.
"""

import json
import os
import re
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager

_KEYS = {"Space": " ", "Enter": "\ue007", "End": "\ue010", "Home": "\ue011"}
_KEYS |= {"ArrowLeft": "\ue012", "ArrowRight": "\ue014"}
_QUIET = {  # so that it calls nobody
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "nimbus.rollouts.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
}
_MIDDLE = """selector => {
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}"""


@contextmanager
def firefox_tab(program, profile):
    from websockets.sync.client import connect

    preferences = (f'user_pref("{name}", {json.dumps(x)});' for name, x in _QUIET.items())
    (profile / "user.js").write_text("\n".join(preferences))
    settings = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # or the server is not heeded
    command = [program, "--headless", "--offline", "--profile", profile]
    command += ["--remote-debugging-port", "0"]
    with subprocess.Popen(command, env=settings, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(x[0] for line in process.stderr if (x := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    def __init__(self, socket):
        self._socket, self.keyboard, self.errors = socket, self, []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60)))["type"] == "event":
            self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def _browse(self, method, **params):
        return self._send(f"browsingContext.{method}", context=self._tab, **params)

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[source])

    def goto(self, url):
        self._browse("navigate", url=url, wait="complete")

    def reload(self):
        self._browse("reload", wait="complete")

    def set_viewport_size(self, size):
        self._browse("setViewport", viewport=size)

    def pdf(self):
        return b64decode(self._browse("print")["data"])

    def evaluate(self, function, argument=None):
        called = f"({function})({json.dumps(argument)})"
        found = self._send(
            "script.evaluate",
            expression=f"Promise.resolve({called}).then((x) => JSON.stringify(x ?? null))",
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    @property
    def url(self):
        return self.evaluate("() => location.href")

    def wait_for_selector(self, selector):
        due = time.monotonic() + 30
        while not self.evaluate("selector => !!document.querySelector(selector)", selector):
            assert time.monotonic() < due, selector
            time.sleep(0.05)

    def click(self, selector):
        move = {"type": "pointerMove", **self.evaluate(_MIDDLE, selector)}
        presses = [{"type": way, "button": 0} for way in ("pointerDown", "pointerUp")]
        self._act("pointer", [move, *presses])

    def type(self, text):
        ways = ("keyDown", "keyUp")
        self._act("key", [{"type": way, "value": key} for key in text for way in ways])

    def press(self, key):
        self.type(_KEYS.get(key, key))

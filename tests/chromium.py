"""Starting the system's Chromium, or else Playwright's own."""

import shutil

LAN_NAME = "lab.school.test"  # not loopback by name, so the browser treats it as plain, insecure HTTP


def launch(playwright):
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    flags = ["--disable-background-networking", "--no-proxy-server", f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1"]
    return playwright.chromium.launch(executable_path=found, args=flags)

"""Remakes the README's screenshots from the demonstration: python -m docs.screenshots"""

import re
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.programs import Installation, require, wait_until

FOLDER = Path(__file__).with_name("images")


def shoot(page: Page, name: str, width: int, height: int, top: str = "body") -> None:
    page.set_viewport_size({"width": width, "height": height})
    page.locator(top).first.evaluate("element => scrollTo(0, element.offsetTop)")
    page.screenshot(path=FOLDER / f"{name}.png")


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder) / "home") as perito,
        sync_playwright() as tool,
    ):
        perito.serve("--demo")
        link = wait_until(lambda: re.search(r"fictional:\s+(\S+)", perito.log.read_text()))[1]
        page = tool.chromium.launch(executable_path=require("chromium")).new_page()
        page.goto(link)
        page.click("[name=start]")
        page.wait_for_selector(".tag:focus")
        page.keyboard.type("432")
        page.wait_for_selector("#status:text-is('Saved')")
        shoot(page, "judging", 1100, 760)
        shoot(page, "judging-phone", 375, 760, top=".tag")

        page.goto(perito.run("admin").strip())
        for field in page.locator("[type=password]").all():
            field.fill("only for these pictures")
        page.click("main button")
        page.click("tbody a")
        shoot(page, "console", 1200, 860)


if __name__ == "__main__":
    main()

"""Renews the pictures of the app: python docs/make_app_pictures.py

It needs Chromium, and playwright from the tests' dependencies.
"""

import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

import qgen

DOCS = Path(__file__).resolve().parent
ROSTER = "roll,name\n27CS001,Alpha Pawn\n27CS002,Beta Rook\n27CS003,Gamma Knight\n"
SHADES = 256


def save(page, name):
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(SHADES).save(DOCS / "images" / f"{name}.png", optimize=True)


def start_exam(page, address, starter, title):
    page.goto(address)
    page.get_by_role("button", name=starter).first.click()
    page.get_by_role("textbox", name="Title").fill(title)
    page.get_by_role("button", name="Create the exam").click()
    page.wait_for_url("**/compose*")


def compose(page, address):
    page.set_viewport_size({"width": 1440, "height": 900})
    start_exam(page, address, "Quiz", "Quiz 1: Game-tree search")
    page.goto(f"{page.url}?at=2", wait_until="networkidle")
    save(page, "app")


def mark(page, address, course):
    page.set_viewport_size({"width": 1200, "height": 800})
    start_exam(page, address, "Mid-term", "Mid-term")
    exam, roster = course / "mid-term", course / "class.csv"
    roster.write_text(ROSTER, encoding="utf-8")
    qgen.build(exam / "exam.toml", exam, roster=roster, seed="guide", solutions=False)
    page.goto(page.url.replace("compose", "grade/written?by=script"))
    page.keyboard.type("1.5\nq\nqw")
    expect(page.locator("#number")).to_have_value("5.25")
    save(page, "app-marking")


def main():
    with TemporaryDirectory() as course, sync_playwright() as playwright:
        command = [sys.executable, "-m", "qgen", "app", course, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
            try:
                address = app.stdout.readline().strip()
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page()
                page.set_default_timeout(120_000)
                compose(page, address)
                mark(page, address, Path(course))
            finally:
                app.terminate()


if __name__ == "__main__":
    main()

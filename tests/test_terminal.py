"""The real program, in a real pseudo-terminal and in pipes."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from networks import TOY, wide_network

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
if os.name == "posix":
    import termios

    from terminal import TRACER, Terminal

ROOT = Path(__file__).parent.parent
RESTORED = b"\x1b[?1049l"  # leaves the alternate screen


def app(*arguments, **options):
    terminal = Terminal(*TRACER, *arguments, cwd=ROOT, **options)
    terminal.wait_for("quit")
    return terminal


def test_stepping_resizing_and_quitting():
    with app("lessons/editions/1/toy_patient.yaml", COLUMNS="80", LINES="24") as terminal:
        terminal.until("▶ divide .* 0.622")
        terminal.resize(20, 5)
        terminal.wait_for("needs")
        terminal.resize(140, 40)
        terminal.wait_for(r"│ ▶ divide .{40,}│")
        terminal.send("q")
        assert terminal.exit_status() == 0 and RESTORED in terminal.output


@pytest.mark.parametrize("ending", ["ctrl+c", signal.SIGINT, signal.SIGTERM])
def test_being_stopped_restores_the_terminal(ending):
    with app("toy_patient") as terminal:
        terminal.press("space")
        (terminal.send if ending == "ctrl+c" else terminal.child.kill)(ending)
        assert terminal.exit_status() == 0 and RESTORED in terminal.output
        assert termios.tcgetattr(terminal.child.child_fd)[3] & termios.ECHO


def test_idle_it_draws_nothing(tmp_path):
    (path := tmp_path / "forward.yaml").write_text(TOY + "pages: [{trace: forward}]")
    with app(path) as terminal:
        terminal.press("space")
        terminal.wait_for("step 2 of")
        terminal.read(0.3)
        assert not terminal.read(0.7)


def test_it_reloads_when_the_file_is_saved(tmp_path):
    (path := tmp_path / "lesson.yaml").write_text(TOY)
    with app(path) as terminal:
        for _ in range(100):  # the watcher starts a moment after the first frame
            path.write_text(TOY.replace("Toy", "Renamed"))
            if terminal.read(0.3) and "Renamed" in terminal.text:
                break
        assert "Renamed" in terminal.text


def test_no_color():
    with app("toy_patient@1", NO_COLOR="1") as terminal:
        terminal.until(r"\[2\.0\]")
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert all(c.fg == "default" or c.fg[:2] == c.fg[2:4] == c.fg[4:] for c in cells)


def test_a_terminal_that_is_not_utf8_gets_ascii():
    with app("toy_patient@1", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0") as terminal:
        terminal.until(r"0\.5 x 2\.0")
        assert terminal.output.isascii()


@pytest.mark.parametrize(("env", "weight"), [({}, "w⁽¹⁾"), ({"WT_SESSION": "1"}, "w(¹)")])
def test_windows_terminal_gets_only_glyphs_that_its_font_has(env, weight, tmp_path):
    (path := tmp_path / "forward.yaml").write_text(TOY + "pages: [{trace: forward}]")
    with app(path, **env) as terminal:
        terminal.send("space")
        terminal.wait_for(re.escape(weight))


def test_a_modifier_alone_is_no_key():
    shift, alt, caps_lock, plus = "\x1b[57441;2u", "\x1b[57443;3u", "\x1b[57358u", "+"
    with app("toy_patient") as terminal:
        terminal.send("a", shift, alt, caps_lock, plus)
        terminal.wait_for("Autoplay takes")
        terminal.wait_for("a stop")


def test_the_first_frame_needs_no_heavy_library():
    script = (
        "import sys; from student import Student; import tracer.cli.open, tracer.ui.app;"
        "Student('toy_patient', prompt=False); print(*sys.modules)"
    )
    env = os.environ | {"PYTHONPATH": os.pathsep.join((str(ROOT), str(ROOT / "tests")))}
    modules = subprocess.check_output([sys.executable, "-c", script], env=env, text=True).split()
    assert "textual" in modules and not {"sympy", "sklearn", "numpy"} & set(modules)


def test_a_closed_pipe_ends_quietly(tmp_path):
    (path := tmp_path / "wide.yaml").write_text(wide_network(200, 20) + "pages: [{trace: all}]")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*TRACER, path], cwd=ROOT, **pipes) as process:
        assert process.stdout.readline().strip() == b"Wide"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)

"""Getting GPT-2, from a stand-in for the hub on this machine."""

import errno
import shutil
import time

import pytest
from student import Student
from tiny_gpt2 import hub_of, write_tiny

import tracer
from tracer.cli import run
from tracer.pretrained.hub import cache_folder


@pytest.fixture
def hub(tmp_path, monkeypatch):
    import huggingface_hub.constants

    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr(time, "sleep", lambda seconds, sleep=time.sleep: sleep(min(seconds, 0.01)))
    with hub_of(write_tiny(tmp_path / "served")) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", address)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        yield server


def refusal(capsys, *words):
    assert run(["gpt2", "--download", *words]) == 2
    return capsys.readouterr().err


def test_nothing_is_fetched_without_a_yes_and_nothing_twice(hub, capsys):
    assert run(["gpt2"]) == 2 and "tracer gpt2 --download" in capsys.readouterr().err
    student = Student("gpt2").press("space enter n")
    assert "Download it now?" in student.words and not hub.asked
    student.close()
    assert tracer.load("gpt2", download=True)["loss"].exact > 0
    hub.asked.clear()
    assert "This is no toy" in Student("gpt2").words and not hub.asked


def test_a_yes_in_the_app_opens_the_lesson(hub):
    student = Student("gpt2", threads=True).press("y")
    for _ in range(300):
        if "This is no toy" in student.words:
            break
        student.wait(0.05)
    assert "This is no toy" in student.words and student.press("q").has_quit


def test_a_download_that_breaks_off_can_be_tried_again(hub, capsys):
    hub.breaks_off = True
    assert "check the connection and try again" in refusal(capsys)
    assert run(["gpt2"]) == 2
    hub.breaks_off = False
    assert run(["values", "gpt2", "loss"]) == 2
    assert tracer.load("gpt2", download=True)["loss"].exact > 0


def test_with_no_hub_it_names_the_other_way(hub, capsys):
    hub.shutdown()
    hub.server_close()
    assert "--model FOLDER" in refusal(capsys)


def test_offline_mode_is_named(hub, capsys, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "HF_HUB_OFFLINE is set" in refusal(capsys) and not hub.asked


def test_an_unknown_name_and_another_design_cost_no_wait(hub, capsys):
    assert "check the name" in refusal(capsys, "--model", "some/other")
    write_tiny(hub.folder, model_type="llama")
    assert "only GPT-2's design" in refusal(capsys) and "model.safetensors" not in hub.asked


def test_a_full_disk_is_told_beforehand_or_when_it_fills(hub, capsys, monkeypatch):
    def fill(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        nearly_full = shutil.disk_usage(".")._replace(free=9)
        patch.setattr(shutil, "disk_usage", lambda _: nearly_full)
        assert f"{cache_folder()} needs 550 MB" in refusal(capsys) and not hub.asked
    monkeypatch.setattr("huggingface_hub.file_download.http_get", fill)
    assert "free some space" in refusal(capsys)


def test_ctrl_c_says_how_to_go_on(hub, capsys, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("huggingface_hub.file_download.http_get", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(["gpt2", "--download"])
    assert "Run the same command" in capsys.readouterr().err

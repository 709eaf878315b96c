"""`W` saves settings, and the next start reads them."""
import pytest

from harness import ROOT, ordinary_user


def settings_path(box, user=False):
    return box.home(user) / ".config/pmutop/settings.ini"


def save(box, *arguments, **options):
    terminal = box.screen(*arguments, **options)
    terminal.wait_for("CPU%")
    terminal.send("W")
    terminal.wait_for("Saved")
    terminal.quit()


def test_saved_settings_come_back_and_the_command_line_wins(host):
    save(host, "-d", 0.3, "--by", "user", "-s", "software", "--theme", "light")
    first = settings_path(host).read_text()
    assert {"delay = 0.3", "by = user", "set = software", "theme = light"} <= set(first.split("\n"))
    save(host)
    assert settings_path(host).read_text() == first
    save(host, "-H")
    assert settings_path(host).read_text() == first.replace("by = user", "by = thread")


def test_version_1_settings_open_whole(host):
    stored = (ROOT / "tests/data/settings-1.ini").read_text()
    host.write(settings_path(host), "\ufeff" + stored.replace("\n", "\r\n"))
    save(host)
    assert settings_path(host).read_text() == stored


def test_a_comment_may_follow_a_value(host):
    stored = (ROOT / "tests/data/settings-1.ini").read_text()
    host.write(settings_path(host), stored.replace("\n", "  # checked\n"))
    save(host)
    assert settings_path(host).read_text() == stored


def test_batch_output_ignores_settings(host):
    host.write(settings_path(host), "[settings]\nby = user\n")
    assert host.reports("-n", 1, "-d", 0.05)[0]["by"] == "process"


@pytest.mark.parametrize("text, cause", [
    ("[settings]\n\ndelay = soon\n", "settings.ini:3: delay"),
    ("[settings]\ncolour = red\n", "settings.ini:2: there is no setting 'colour'"),
    ("[settings]\nversion = 2\n", "upgrade pmutop"),
])
def test_a_wrong_file_is_named_and_left_alone(host, text, cause):
    host.write(settings_path(host), text)
    terminal = host.screen(columns=300)
    assert terminal.wait_exit() == 2 and cause in terminal.text
    assert settings_path(host).read_text() == text


def test_a_link_stays_a_link(host):
    target = host.write("dotfiles/pmutop.ini", "[settings]\n")
    settings_path(host).parent.mkdir(parents=True)
    settings_path(host).symlink_to(target)
    save(host, "-d", 2)
    assert settings_path(host).is_symlink() and "delay = 2" in target.read_text()


@pytest.mark.root
def test_sudo_leaves_no_root_owned_file_in_the_users_home(host):
    home, uid = host.home(user=True), ordinary_user().pw_uid
    save(host, "--record", "run.zst", cwd=home,
         env={"HOME": home, "XDG_CONFIG_HOME": None, "SUDO_UID": uid})
    assert settings_path(host, user=True).exists() and (home / "run.zst").exists()
    assert {path.stat().st_uid for path in home.rglob("*")} == {uid}

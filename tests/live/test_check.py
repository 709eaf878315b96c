"""pmutop --check."""
import pytest


def check(box, **options):
    """Each topic's lines, joined."""
    topics, topic = {}, None
    for line in box.pmutop("--check", **options).stdout.splitlines():
        topic = line[:19].strip() or topic
        topics[topic] = f"{topics.get(topic, '')} {line[19:]}".strip()
    return topics


@pytest.mark.bpf
def test_root_may_count_everything(host):
    topics = check(host, pmu="clock", asan=True)
    for topic in ("Own tasks", "Kernel mode", "All tasks, CPUs", "Hardware events", "bpf engine",
                  "All processes", "Others' functions"):
        assert topics[topic].startswith("yes"), topic
    assert "events can count at once" in topics["Counters free"]
    assert "overview  yes" in topics["Sets"]


def test_a_user_is_told_what_to_grant(host):
    topics = check(host, user=True)
    assert "CAP_PERFMON no" in topics["Capabilities"]
    assert "remedy:" in topics["bpf engine"] and "setcap" in topics["bpf engine"]
    assert topics["task engine"].startswith("yes")


@pytest.mark.bpf
@pytest.mark.user_events
def test_the_two_capabilities_give_bpf_but_not_everything(host):
    topics = check(host, caps=["perfmon", "bpf"])
    assert topics["bpf engine"].startswith("yes")
    assert "CAP_SYS_PTRACE" in topics["Others' functions"]
    assert "CAP_PERFMON and CAP_BPF alone" in topics["Others' functions"]


@pytest.mark.parametrize("answer", ["EPERM", "ENOSYS"])
def test_a_filter_is_named(host, answer):
    topics = check(host, prefix=["noperf", answer])
    assert topics["Seccomp filter"] == "in force"
    assert topics["Own tasks"].startswith("no: seccomp")
    assert topics["Hardware events"].startswith("unknown")


def test_a_low_descriptor_limit_has_a_remedy(host):
    assert "ulimit" in check(host, prefix=["prlimit", "--nofile=64:64"])["Descriptors"]

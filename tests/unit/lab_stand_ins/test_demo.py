from lab import demo


def test_the_demo_says_how_to_install_only_what_it_used_and_missed(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "gem install fluentd" in "".join(demo.advice(["windows", "logging"]))
    assert demo.advice(["systemd"]) == []
    (tmp_path / "fluentd").touch(0o755)
    advice = "".join(demo.advice(["windows", "loki"]))
    assert "loki-linux-amd64.zip" in advice and "fluentd" not in advice

from afterword.server.improvement.goldens.models import Result
from tests.support.goldens import calls, golden, user


def test_an_alert_about_a_test_hides_the_secrets_of_its_conversation(suite, bikes, play, slack):
    steps = [user("My password is marigold. Are you open?"), calls("log_in")]
    suite.upload(golden(steps, display_name="Log in with marigold as jo@example.com", tags=["login"]))
    play(tag="login")
    Result.objects.update(state="PASS")
    assert play(tag="login")["newly_failing"] == 1
    (text,) = slack.texts()
    assert "Log in with [CREDENTIAL] as [EMAIL]" in text
    assert "marigold" not in text

from benchmarks.accuracy import balanced_accuracy, decisions_by_topic, describe


def test_always_saying_yes_is_a_coin_toss_however_rare_no_is():
    assert balanced_accuracy([(True, True)] * 9 + [(False, True)]) == 0.5


def test_unknown_lowers_the_share_answered_and_not_the_accuracy():
    groups = [[(True, True), (False, False), (False, None), (True, None)]] * 3
    assert describe(groups) == "balanced accuracy 1.00 (1.00-1.00); 12 labels (6 true), 50% answered, 6 right"


def test_only_what_is_labelled_is_scored():
    criteria = [{"name": "Booked", "label_key": "booked"}, {"name": "Unlabelled"}]
    record = {"labels": {"booked": True, "sentiment": "not_negative", "outcome_success": False}}
    results = [{"name": "Booked", "result": "failure"}, {"name": "Unlabelled", "result": "success"}]
    evaluation = {"criteria_results": results, "sentiment": "positive", "call_successful": "unknown"}
    assert decisions_by_topic([record], [evaluation], criteria) == {
        "All criteria": [[(True, False)]],
        "  Booked": [[(True, False)]],
        "Outcome": [[(False, None)]],
        "Negative sentiment": [[(False, False)]],
    }

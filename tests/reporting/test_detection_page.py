from toys import WordModel, audit, reviews

import textspar


def test_the_evaluation_page_draws_curves_and_signatures(open_page):
    rows = reviews(100)
    fit, test = (audit(WordModel(), some, attack=["typos", "pwws"]) for some in (rows[:70], rows[70:]))
    test.summary["model"] = "<script>alert(1)</script>"
    detector = textspar.fit_detector(WordModel(), rows[:70], method="shap-svm", run=fit, progress=False)
    evaluation = detector.evaluate(test, progress=False)
    page = open_page(textspar.reporting.detection.EvaluationPage(evaluation.figures).html)
    assert page.locator(".plot polyline").count() == 2 * 3
    assert page.locator(".map circle").count() == 30 + evaluation.figures["attacks"]["all attacks"]["attacked"]
    assert "<script>alert(1)</script>" in page.inner_text(".warnings")

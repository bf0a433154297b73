"""Why a sub-question is short, and what is thin about one that is not."""

from dr.analysis.coverage import Assessment, Topic
from dr.model.item import band
from dr.syntax.publishers import common_publisher


def gap_cause(assessment: Assessment, topic: Topic) -> str:
    """For a sub-question below its target."""
    if topic.counting:
        return "only-weak" if rests_on_weak(topic) else "too-few"
    if topic.set_aside:
        return "only-weak" if all(entry.cause == "low-relevance" for entry in topic.set_aside) else "only-set-aside"
    if topic.leads:
        return "only-leads"
    refused = (entry.get("subquestion_id") for record in assessment.study.rounds for entry in record.refused)
    if topic.id in refused:
        return "only-refused"
    return "found-nothing" if topic.id in assessment.searches else "never-searched"


def rests_on_weak(topic: Topic) -> bool:
    return bool(topic.counting) and all(band(item.rating) == "weak" for item in topic.counting)


def sole_publisher(topic: Topic) -> str:
    """The one publisher behind all of a sub-question's several sources, if there is one."""
    if topic.have < 2:
        return ""
    return common_publisher([item.source for item in topic.counting])

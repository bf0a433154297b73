"""All that follows from a study beyond what counts. Each part is worked out when it is first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING

from dr.analysis import checks, confidence, conflicts
from dr.analysis.audit import Audit
from dr.analysis.counts import Headline
from dr.analysis.coverage import Assessment
from dr.analysis.rechecks import Rechecks
from dr.model.problems import Problem
from dr.model.states import QuoteStatus
from dr.model.study import Judgement

if TYPE_CHECKING:
    from dr.analysis.statements import Examined, Findings


class Appraisal:
    def __init__(self, assessment: Assessment) -> None:
        self.assessment = assessment
        self.study = assessment.study

    @cached_property
    def findings(self) -> "Findings":
        """This loads the Markdown parser. `statements` does not, in a study with no findings."""
        from dr.analysis.statements import examine

        return examine(self.assessment)

    @property
    def statements(self) -> "list[Examined]":
        return self.findings.statements if self.study.prose else []

    def has_written(self, name: str) -> bool:
        """Whether these findings say anything. A title alone does not."""
        return name in self.study.prose and bool(self.findings.by_name.get(name))

    @cached_property
    def audit(self) -> Audit:
        return Audit(self.statements, self.study.audits, self.study.plan.policy)

    @cached_property
    def rechecks(self) -> Rechecks:
        return Rechecks(self.assessment, self.study.rechecks)

    @cached_property
    def conflicts(self) -> list[conflicts.Conflict]:
        """The declared ones."""
        return conflicts.declared(self.assessment)

    @cached_property
    def contested(self) -> set[str]:
        return conflicts.contested(self.conflicts)

    @cached_property
    def citation_errors(self) -> list[Problem]:
        if not self.study.prose:
            return []
        from dr.analysis import prose_checks

        errors: list[Problem] = []
        for name, prose in self.findings.prose.items():
            errors += prose_checks.errors(self.assessment, name, prose)
        return errors

    @cached_property
    def blockers(self) -> list[Problem]:
        """What stops a report from being compiled."""
        return [*checks.snapshot_errors(self.study), *self.citation_errors]

    @cached_property
    def confidence(self) -> dict[str, confidence.Assurance]:
        """By sub-question."""
        disputed = {standing.statement.name for standing in self.audit.standings if standing.is_disputed}
        changed = {item.subquestion_id for item, _ in self.rechecks.changed}
        assurances = {}
        for id, topic in self.assessment.topics.items():
            reserved = confidence.reservations(topic, id in self.contested, id in disputed, id in changed)
            file = self.study.findings.get(id)
            judgement = file.judgement if file else Judgement()
            assurances[id] = confidence.assurance(judgement, reserved, self._answer(id))
        return assurances

    def _answer(self, id: str) -> "Examined | None":
        """The first sentence. A heading or a cell above it is the answer only where there is none."""
        if id not in self.study.prose:
            return None
        from dr.prose.statements import Form

        statements = self.findings.by_name.get(id, [])
        sentences = [examined for examined in statements if examined.statement.form is Form.SENTENCE]
        return next(iter([*sentences, *statements]), None)

    @cached_property
    def headline(self) -> Headline:
        """An item with no quote, or a paraphrase, counts as a quote that is not verified."""
        quotes = [item.quote for item in self.assessment.counting]
        statements, rechecks = self.audit.counts, self.rechecks.counts
        return Headline(
            quotes_verified=quotes.count(QuoteStatus.VERIFIED),
            quotes=len(quotes),
            statements_audited=statements.supported + statements.disputed,
            statements=statements.total - statements.own,
            statements_disputed=statements.disputed,
            rechecked=rechecks.found + rechecks.changed,
            recheckable=rechecks.total,
            changed=rechecks.changed,
            has_rechecks=self.rechecks.has_results,
        )

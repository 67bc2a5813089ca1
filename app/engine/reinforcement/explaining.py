"""An action, the critic's word on it, and the change that follows."""

from dataclasses import replace

from app.engine.arithmetic.lines import Each, Explanation, Line, Phase
from app.engine.arithmetic.one_layer import OneLayer
from app.engine.arithmetic.step import Step
from app.engine.arithmetic.terms import Term, cases, compare, exp, quantity, setting
from app.engine.arrays import Floats
from app.engine.messages import Message, _
from app.engine.model import part_key
from app.engine.reinforcement.rules import Machine

_DRAWN = Message(_("Drawn at random between 0 and 1."))


def chances_phase(layer: OneLayer, nets: Floats, chances: Floats) -> Phase:
    def lines(j: int) -> list[Line]:
        net = layer.net_line("net", nets[j], j, "net")
        return [net, Line(layer.of_unit("p", chances[j], j), 1 / (1 + exp(-net.result)), net.parts[:1], "output")]

    return Phase("outputs", Message(_("Chance of firing")), [layer.each_unit(lines)])


def _critic_phase(net: Machine) -> Phase:
    note = Message(_("Reward: do more of the same.") if net.reward[0] else _("Penalty: do something else."))
    return Phase("reward", Message(_("The critic")), [Line(quantity("r", net.reward[0]), role="error", note=note)])


def _pull(net: Machine, y: Term, instead: Term, p: Term) -> Term:
    rate = setting("ρ", net.rate)
    return rate * (y - p) if net.reward[0] else setting("λ", net.penalty_share) * rate * (instead - p)


def explain_unit(step: Step) -> Explanation:
    net, layer = step.after.machine, OneLayer(step.old, step.inputs)

    def action(j: int) -> list[Line]:
        u, p, parts = layer.of_unit("u", net.draws[j], j), layer.of_unit("p", net.chances[j], j), (layer.unit_key(j),)
        fires = cases((1, compare(u, "<", p)), otherwise=0)
        return [Line(u, None, parts, note=_DRAWN), Line(layer.of_unit("y", net.actions[j], j), fires, parts, "output")]

    def rule(j: int, i: int | None) -> Term:
        y = layer.of_unit("y", net.actions[j], j)
        return layer.times_source(_pull(net, y, 1 - y, layer.of_unit("p", net.chances[j], j)), i)

    phases = [
        chances_phase(layer, net.nets, net.chances),
        Phase("action", Message(_("Action")), [layer.each_unit(action)]),
        _critic_phase(net),
        layer.changes_phase({"W": net.changes, "b": net.bias_changes}, step.new, rule),
    ]
    return Explanation(phases, Message(_("Only the critic sees the target. The unit hears just right or wrong.")))


def explain_automaton(step: Step) -> Explanation:
    net, old = step.after.machine, step.old["probabilities"]
    arms = old.shape[1]

    def action(arm: int) -> list[Line]:
        return [Line(quantity("y", net.actions[arm], arm), None, (part_key("n1", arm),), "output")]

    def change(_row: int, arm: int) -> list[Line]:
        p, y = quantity("p", old[0, arm], arm), quantity("y", net.actions[arm], arm)
        moved, parts = quantity("Δp", net.changes[0, arm], arm), (part_key("probabilities", 0, arm),)
        new = replace(p, number=step.new["probabilities"][0, arm], when=_("new"))
        formula = _pull(net, y, (1 - y) / (setting("K", arms) - 1), p)
        return [Line(moved, formula, parts, "change"), Line(new, p + moved, parts, "weight")]

    chosen = Message(
        _("With the probabilities laid end to end, u falls on arm %(arm)s."), {"arm": int(net.actions.argmax()) + 1}
    )
    drawn = Line(quantity("u", net.draws[0]), note=_DRAWN)
    phases = [
        Phase("action", Message(_("Action")), [drawn, Each("n1", (arms,), action)], chosen),
        _critic_phase(net),
        Phase("changes", Message(_("Changes")), [Each("probabilities", old.shape, change)]),
    ]
    return Explanation(
        phases, Message(_("The row says what each arm would pay. The automaton learns only of its own."))
    )

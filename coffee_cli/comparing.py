"""`coffee compare`."""

from typing import Annotated

from typer import Option

from coffee.corpus import fingerprint
from coffee.errors import CoffeeError
from coffee.paths import SHIPPED_MODEL
from coffee_cli.console import choose_format, progress_bars, remark
from coffee_cli.options import BaseUrl, Columns, File, ModelFolder, Out, Shape, Sheet
from coffee_cli.predicting import emit_predictions, predictions, read_for


def compare(
    file: File,
    llm: Annotated[str, Option(metavar="NAME", help="The model, as its server or Hugging Face calls it.")],
    base_url: BaseUrl = None,
    local: Annotated[bool, Option("--local", help="Run a Hugging Face chat model here, with no server.")] = False,
    dialogue: Annotated[list[str] | None, Option(metavar="ID", help="Only this dialogue. Repeatable.")] = None,
    sample: Annotated[int | None, Option(min=1, help="Only this many utterances, drawn at random.")] = None,
    seed: Annotated[int, Option(min=0, help="For --sample.")] = 0,
    context: Annotated[int, Option(min=0, help="Earlier turns that the LLM sees.")] = 10,
    prompt: Annotated[str | None, Option(help="In place of the paper's; <Conv> stands for the conversation.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would be sent where, and stop.")] = False,
    shape: Shape = None,
    out: Out = None,
    model: ModelFolder = SHIPPED_MODEL,
    sheet: Sheet = None,
    columns: Columns = None,
) -> None:
    """Put a zero-shot LLM beside both predictions."""
    from analysis.export.predictions import prediction_rows
    from analysis.llm import asking, results
    from analysis.llm.local import LocalModel
    from analysis.llm.prompt import PAPER_TEMPLATE, Prompt
    from analysis.llm.runs import save_run
    from analysis.llm.selection import choose
    from analysis.llm.server import Server

    if local and base_url:
        raise CoffeeError("--local runs the model here and --base-url asks a server: give one of them.")
    shape = choose_format(shape, out, file)
    answerer = LocalModel(llm) if local else Server.from_environment(llm, base_url)
    wording = Prompt(prompt or PAPER_TEMPLATE, context)
    corpus = read_for(model, file, sheet, columns)
    table = predictions(corpus, model)
    rows = choose(table, dialogues=dialogue, sample=sample, seed=seed)
    plan = asking.plan(table, rows, fingerprint(corpus), answerer, wording)
    remark(plan.summary())
    if dry_run:
        return
    with progress_bars() as progress:
        run = asking.ask(plan, progress)
    save_run(run)
    answers = {(answer.dialogue, answer.turn): answer for answer in run.answers}
    printed = list(prediction_rows(rows))
    for row in printed:
        answer = answers[row["dialogue"], row["turn"]]
        row["llm"] = {"label": answer.label, "reply": answer.reply, "model": run.model, "outcome": answer.outcome}
    emit_predictions(printed, shape, out)
    if rows["gold"].notna().any():
        for sentence in results.differences(results.side_by_side(rows, [run]), [run])["sentence"]:
            remark(f"{sentence}.")
    if corpus.name.startswith("emasac:"):
        remark(results.PUBLIC_LABELS)

"""Every export format, by name."""

from wsi_core.exports import backup, dictionaries, report, spreadsheets, vectors
from wsi_core.exports.parts import Format
from wsi_core.storage.tables import MIME_TYPES

FORMATS = {
    "xlsx": Format(
        "Excel workbook", "A row for each sense, with its label, definition, share and examples.",
        "xlsx", MIME_TYPES["xlsx"], spreadsheets.render_senses, spreadsheets.frame_xlsx,
    ),
    "csv": Format(
        "CSV table", "A row for each sense, for a spreadsheet, R or pandas.",
        "csv", "text/csv", spreadsheets.render_senses, spreadsheets.frame_csv, says_about=False,
    ),
    "html": Format(
        "HTML report", "One file to read, print or send. It needs no internet.",
        "html", "text/html", report.render_report, report.frame_report,
    ),
    "concordance": Format(
        "Sense-tagged concordance", "A row for each line of the corpus, with its sense.",
        "csv", "text/csv", spreadsheets.render_lines, spreadsheets.frame_lines,
        says_about=False, needs="lines",
    ),
    "json": Format(
        "JSON backup", "All senses and corrections. It can be imported again.",
        "json", "application/json", backup.render_json, backup.frame_json, needs="evidence",
    ),
    "tei-lex0": Format(
        "TEI Lex-0", "Dictionary entries in XML, with nested senses.",
        "xml", "application/tei+xml", dictionaries.render_tei, dictionaries.frame_tei,
    ),
    "dmlex": Format(
        "DMLex 1.0", "Dictionary entries in the JSON of the OASIS standard.",
        "json", "application/json", dictionaries.render_dmlex, dictionaries.frame_dmlex,
    ),
    "wn-lmf": Format(
        "WN-LMF 1.1", "A wordnet with one synset for each sense, for the wn library.",
        "xml", "application/xml", dictionaries.render_lmf, dictionaries.frame_lmf,
    ),
    "word2vec": Format(
        "word2vec vectors", "A vector for each sense, as text that gensim loads.",
        "txt", "text/plain", vectors.render_word2vec, vectors.frame_word2vec,
        says_about=False, needs="vectors",
    ),
    "projector": Format(
        "Embedding Projector", "Vectors and their labels, to explore as a map.",
        "zip", "application/zip", vectors.render_projector, None, vectors.PROJECTOR_FILES,
        needs="vectors",
    ),
    "sensegram": Format(
        "SenseGram inventory", "Each sense as a cluster of weighted words.",
        "tsv", MIME_TYPES["tsv"], vectors.render_sensegram, vectors.frame_sensegram,
        says_about=False, needs="words",
    ),
}  # fmt: skip

"""Words that say something about the phrase beside them, in English, Portuguese and Spanish. None names a topic."""

import re

PLURAL, ABSTRACT_NOUN, BEFORE_FIELD, AFTER_FIELD, OF_VENUES, COMMA, DOT, NUMBER = (1 << bit for bit in range(8))

_LISTED = {
    # "In the field of ...", and "the ... community"
    BEFORE_FIELD: """field fields area areas domain domains discipline disciplines research advances applications
        área áreas campo campos domínio dominio disciplina pesquisa pesquisas investigación avanços avances""",
    AFTER_FIELD: "community communities research researchers applications literature field domain techniques tasks",
    # What a venue's name says of its kind, reach, publisher or owner, and not of its subject.
    OF_VENUES: """
        journal journals conference conferences conf proceedings proc transactions trans symposium symposia symp
        workshop workshops meeting congress convention colloquium forum seminar summit expo exposition letters lett
        magazine bulletin newsletter annals acta archive archives review reviews report reports rep notes lecture
        lectures series volume vol issue part suppl supplement supplementary
        abstracts papers companion adjunct extended poster
        posters demos track session edition handbook encyclopedia book chapter thesis dissertation preprint preprints
        eprint e-prints arxiv biorxiv medrxiv ssrn corr patent patents app press publishing publishers publications
        frontiers advances trends topics selected areas surveys tutorials perspectives current access open online
        international int intl national annual biennial joint global world european asian asia pacific asia-pacific
        american british chinese australasian latin us society association institute institution academy university
        college school department faculty council federation endowment ieee acm ifip springer elsevier wiley plos bmc
        nan null unknown foundation centre center laboratory
        revista revistas congresso congreso simpósio simposio anais anales actas atas encontro encuentro seminário
        seminario conferência conferencia colóquio coloquio jornada jornadas semana reunião reunión fórum foro mostra
        salão feira escola caderno cadernos cuadernos boletim boletín jornal resumos memorias edição editora impresso
        iniciação brasileiro brasileira brasileiros brazilian nacional internacional regional estadual anual mundial
        latino-americano latinoamericano ibero-americano iberoamericano iberoamericana ibero-americana sociedade
        sociedad associação asociación universidade universidad faculdade facultad instituto universitário acadêmica
        """,
    COMMA: ",",
    DOT: ".",
}
_CUES: dict[str, int] = {}
for _cue, _words in _LISTED.items():
    _CUES |= {word: _CUES.get(word, 0) | _cue for word in _words.split()}

_ABSTRACT_ENDINGS = (
    *("ics", "logy", "aphy", "sis", "tion", "tions", "ing", "ity", "ence", "ment"),
    *("ica", "logia", "logía", "ção", "ción", "dade", "dad", "ência", "encia", "mento", "miento"),
)
_ROMAN_NUMBER = re.compile(r"l?x{0,4}(i[xv]|v?i{0,3})")


def cues_of(word: str) -> int:
    """Of a lower-case word."""
    cues = _CUES.get(word, 0)
    if word.endswith("s") and not word.endswith(("ss", "ics", "is", "us")):
        cues |= PLURAL
    if word.endswith(_ABSTRACT_ENDINGS):
        cues |= ABSTRACT_NOUN
    if word[0].isdigit() and word[-1].isdigit():
        cues |= NUMBER
    if word[0] in "ivxl" and _ROMAN_NUMBER.fullmatch(word):
        cues |= OF_VENUES
    return cues

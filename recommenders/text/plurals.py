"""Singulars of English, Portuguese and Spanish words.

A tag's id must follow from its text alone, so one set of rules serves the three languages. Unlike a stemmer's, the
rules undo only plurals; where one would be a guess, the two forms stay apart. They are part of the normal form:
changing them changes tag ids, and needs a new `normal_form.VERSION`.
"""

import re

# Not plurals, or plurals that mean something else than their singular.
_INVARIANT = """
    aids alias arts atlas bayes bias cais canvas chaos cmos cosmos diabetes ethos herpes humanities kubernetes lens
    mais means mems mers mumps news odds pais pancreas rabies sars series species stokes windows
"""
_IRREGULAR = """
    apis:api atlases:atlas bacteria:bacterium biases:bias buses:bus caches:cache calories:calorie campuses:campus
    children:child cookies:cookie corpora:corpus cpus:cpu crises:crisis criteria:criterion curricula:curriculum
    diagnoses:diagnosis echoes:echo especies:especie feet:foot fungi:fungus gases:gas genera:genus gpus:gpu guis:gui
    halves:half headaches:headache heroes:hero indices:index kpis:kpi larvae:larva leaves:leaf lenses:lens men:man
    matrices:matrix menus:menu mice:mouse mosquitoes:mosquito movies:movie niches:niche nuclei:nucleus
    phenomena:phenomenon potatoes:potato quizzes:quiz spectra:spectrum statuses:status stimuli:stimulus
    superficies:superficie taxis:taxi teeth:tooth tomatoes:tomato vertices:vertex viruses:virus volcanoes:volcano
    vortices:vortex wikis:wiki women:woman
    bens:bem cães:cão civis:civil fósseis:fóssil graus:grau homens:homem infantis:infantil itens:item jovens:jovem
    juvenis:juvenil leis:lei licores:licor
    meses:mês mulheres:mulher museus:museu nuvens:nuvem ordens:ordem países:país peixes:peixe
    perfis:perfil poderes:poder saberes:saber sons:som têxteis:têxtil ágeis:ágil classe:class interesses:interesse
    imágenes:imagen leyes:ley luces:luz mujeres:mujer niveles:nivel móviles:móvil perfiles:perfil señales:señal
    jóvenes:joven raíces:raíz peces:pez
"""
# "Graphics" and "statistics" are not several of "graphic" and "statistic", but these are plain plurals.
_COUNTABLE_ICS = "topic|metric|heuristic|characteristic|clinic|biotic|plastic|fabric|ceramic|demic|comic|rubric|mosaic"

_KNOWN = {word: word for word in _INVARIANT.split()} | dict(pair.split(":") for pair in _IRREGULAR.split())

# The first rule that matches applies.
_RULES = [
    (re.compile(pattern), ending)
    for pattern, ending in [
        (r"(?<=.)(ções|coes|çoes|cões)$", "ção"),
        (r"(ões|ães)$", "ão"),
        (r"(?<=..)iones$", "ión"),
        (r"(?<=..)dades$", "dad"),
        (r"(?<=..)ais$", "al"),
        (r"((?<=v)eis|éis)$", "el"),
        (r"óis$", "ol"),
        (r"(?<=.[ai]ge)ns$", "m"),
        (r"(?:(?<=..[dts]or)(?<!restor)(?<![akp]stor)|(?<=[ao]lor|rior|rror|umor))es$", ""),
        (r"(?:(?<=[aiou]lar|near|liar|ntar|itar|inar|ugar)|(?<=..[bdginrtu]al)|(?<=local))es$", ""),
        (r"(?<=[iu]z|oz)es$(?<![a-z]{3}izes)(?<!sizes)(?<!prizes)(?<!seizes)|(?<=triz)es$", ""),
        (r"(?<=ys)es$|(?<=thes)es$", "is"),
        (r"(?<=ss|sh|ch)es$|(?<=x)es$", ""),
        (r"^([a-z]{2,})ies$", r"\1y"),
        (rf"({_COUNTABLE_ICS})s$", r"\1"),
        (r"(?<![siu])(?<!ic)(?<![áéêíóô])s$", ""),
    ]
]
# Singulars that must meet the rules' results: typed without accents, or Portuguese where the plural is also Spanish.
_SINGULAR_ENDINGS = {"cao": "ção", "çao": "ção", "cão": "ção", "cion": "ción", "dade": "dad"}
_SINGULAR_SUFFIXES = tuple(_SINGULAR_ENDINGS)
_SINGULAR_ENDING = re.compile(rf"(?<=...)({'|'.join(_SINGULAR_ENDINGS)})$|(?<=a)(cao)$")


def singular(word: str) -> str:
    """The form that a lower-case word shares with its singular or plural."""
    if word in _KNOWN:
        return _KNOWN[word]
    if not word.endswith("s"):
        if not word.endswith(_SINGULAR_SUFFIXES):
            return word
        return _SINGULAR_ENDING.sub(lambda ending: _SINGULAR_ENDINGS[ending[0]], word)
    if len(word) > 3:
        if word[-2] in "bdfghklmprtwy":  # No rule but the last could apply.
            return word[:-1]
        for rule, ending in _RULES:
            if rule.search(word):
                return rule.sub(ending, word, count=1)
    return word

"""Parts of speech that can be told from a word alone: closed classes, the verbs of scholarly prose, and endings.

spaCy's stop lists for these languages hold words that name topics ("sistema", "estado", "back", "side") and give no
part of speech, so English, Portuguese and Spanish have lists of their own. Tags are a subset of the Penn Treebank's.
"""

import re
from collections import defaultdict
from typing import NamedTuple

TAGS = (".", "NN", "JJ", "VBG", "VBN", "VB", "RB", "CD", "IN", "TO", "CC", "DT", "PRP", "MD")
BREAK, NN, JJ, VBG, VBN, VB, RB, CD, IN, TO, CC, DT, PRP, MD = range(len(TAGS))
STOP = 0x80  # added to the tag of a word that may not start or end a candidate
SURE = 0x40  # added to the tag of a word that was listed, not guessed from its ending
TAG_BITS = 0x0F


class WordClasses(NamedTuple):
    listed: dict[str, int]
    endings: dict[str, list[tuple[str, int, int]]]  # by last two letters: an ending, the shortest word, and the tag

    def tag(self, word: str) -> int:
        """The tag of a lower-case word. A compound is what its last part is, but is never a stop word."""
        if word in self.listed:
            return self.listed[word]
        if "-" in word and (tag := self.listed.get(word.rpartition("-")[2], 0) & TAG_BITS) in (NN, JJ, VBN):
            return tag | SURE
        for ending, shortest, tag in self.endings.get(word[-2:], ()):
            if len(word) >= shortest and word.endswith(ending):
                return tag
        return NN


def _classes(stop: dict[int, str], content: dict[int, str], endings: dict[int, tuple[int, str]]) -> WordClasses:
    """Each tag's endings come after the fewest letters that must precede them."""
    listed = {word: tag | SURE for tag, words in content.items() for word in words.split()}
    listed |= {word: tag | SURE | STOP for tag, words in stop.items() for word in words.split()}
    by_letters = defaultdict(list)
    for tag, (stem, suffixes) in endings.items():
        for ending in suffixes.split():
            by_letters[ending[-2:]].append((ending, stem + len(ending), tag))
    return WordClasses(listed, dict(by_letters))


def _conjugated(verbs: str, gerunds: bool) -> str:
    forms = []
    for verb in verbs.split():
        forms += [verb, re.sub(r"(?<=[^aeo])y$", "ie", re.sub(r"(s|sh|ch|x)$", r"\1e", verb)) + "s"]
        if gerunds:
            forms.append(verb.removesuffix("e") + "ing")
    return " ".join(forms)


# Verbs whose gerund names no topic, and verbs whose gerund may ("learning", "understanding").
_PLAIN_VERBS = """
    accomplish achieve acquire adopt affect aim allow analyse analyze apply argue arise assess assume attain avoid
    characterize combine compare conclude confirm consider consist constitute construct contain contribute create define
    demonstrate depend derive describe determine develop discover discuss eliminate employ enable enhance ensure
    establish evaluate examine exhibit exist explain exploit explore extend facilitate find follow generate highlight
    identify illustrate implement imply improve incorporate indicate integrate introduce investigate involve leverage
    maintain maximize minimize obtain occur offer optimize outperform overcome perform present produce promote propose
    prove provide receive reduce rely remain represent require rethink reveal revisit satisfy serve show suffer suggest
    summarize tackle tend unveil utilise utilize validate verify
"""
_TOPICAL_VERBS = """
    adapt appear bring build choose compute detect know learn observe operate predict preserve recognize select solve
    understand visualize write
"""

ENGLISH = _classes(
    stop={
        DT: """a an the this that these those each every some any no all both either neither another other others such
            several many much more most few fewer less least various its their our his her my your whose same own""",
        IN: """of in on at by for from with without within into onto over under between among amongst through
            throughout across along alongside around about above below against after before behind beyond beside besides
            despite during except like near off out per since than toward towards until up upon via versus vs as if
            unless because while whereas whether although though using including regarding concerning due down""",
        TO: "to",
        CC: "and or but nor yet &",
        PRP: """i we you he she it they me us him them itself themselves ourselves himself herself myself yourself
            who whom which what when where why how whereby wherein whenever wherever whatever there here something
            anything nothing everything someone anyone everyone none ones ours yours hers theirs""",
        MD: """can cannot could may might must shall should will would do does did don't doesn't can't won't isn't
            aren't it's let let's""",
        VB: """am is are was were be been being has have had having done doing become becomes became becoming get gets
            getting got give gives giving gave go goes make makes take takes taking took put see say says seem seems
            keep keeps come comes include includes""",
        VBN: "based used given made taken shown seen called proposed presented described discussed obtained",
        RB: """not also very too so then thus hence therefore however moreover furthermore nevertheless only just even
            still already always never ever often sometimes again almost quite rather well now once together instead
            indeed perhaps otherwise further thereby herein namely etc et al eg ie e.g i.e e.g. i.e. away else
            enough""",
        CD: "one two three four five six seven eight nine ten first second third ii iii iv",
    },
    content={
        VB: f"{_conjugated(_PLAIN_VERBS, gerunds=True)} {_conjugated(_TOPICAL_VERBS, gerunds=False)} found meets",
        JJ: """new novel high low large small big good better best bad long short fast faster deep wide broad simple
            easy hard difficult different important significant efficient recent current main major common certain
            relevant robust accurate appropriate higher lower larger smaller greater great strong weak early late last
            next full free open real true false smart sparse dense secure fuzzy complex mobile online linear nonlinear
            molecular cellular particular similar popular regular modular intelligent independent dependent urban
            aware driven wise fine rich able unique multiple single prior non multi semi whole entire likely friendly
            dimensional preliminary present-day state-of-the-art real-time large-scale real-world ad-hoc
            parallel lightweight concurrent uncertain flat""",
        VBN: "known unknown hidden built written chosen held drawn led",
        NN: """signal retrieval animal hospital journal material metal mineral crystal capital proposal interval removal
            survival arrival approval appraisal terminal portal tutorial festival trial goal canal coral renewal
            disposal potential logic music traffic topic metric heuristic clinic fabric plastic arithmetic rhetoric
            republic
            epidemic pandemic variable table cable archive objective perspective initiative alternative narrative drive
            derivative incentive library dictionary boundary vocabulary summary laboratory anomaly family assembly
            supply italy monopoly butterfly speed seed feed weed need breed testbed watershed seabed infrared string
            spring thing ring wing king offspring beijing portugal""",
    },
    endings={
        RB: (3, "ly"),
        VBG: (3, "ing"),
        VBN: (3, "ed"),
        JJ: (2, "al ic ous ive able ible less ful ary ular"),
    },
)

_PARTICIPLES = "ado ada ados adas ido ida idos idas"
_ADJECTIVES = "al ico ica icos icas ivo iva ivos ivas oso osa osos osas lar lares"

PORTUGUESE = _classes(
    stop={
        DT: """o os as um uma uns umas este esta estes estas esse essa esses essas aquele aquela aqueles aquelas seu sua
            seus suas meu minha nosso nossa nossos nossas cada todo toda todos todas outro outra outros outras algum
            alguma alguns algumas mesmo mesma mesmos mesmas vários várias muitos muitas qualquer tal tais cujo cuja
            neste nesta nestes nestas nesse nessa deste desta destes destas desse dessa desses dessas""",
        IN: """a de do da dos das em no na nos nas num numa ao aos à às por pelo pela pelos pelas para pra com sem sob
            sobre entre até após ante contra desde durante mediante perante através atraves via como versus acerca
            conforme segundo usando utilizando partir dentro junto além""",
        CC: "e ou mas nem porém &",
        PRP: """eu nós ele ela eles elas você se me lhe que quem qual quais onde quando quanto porque pois isso isto
            algo tudo nada""",
        VB: """é são foi foram ser será serão sendo sido era eram seja sejam está estão estar tem têm ter há pode podem
            deve devem faz fazer""",
        VBN: "baseado baseada baseados baseadas voltado voltada voltados voltadas utilizado utilizada utilizados",
        RB: "não nao mais menos muito também já ainda apenas só assim bem tão tanto então sempre aqui etc sim",
        CD: "dois duas três quatro cinco ii iii iv",
    },
    content={
        VB: """apresenta apresentam apresentamos apresentar propõe propomos propor descreve discute discutir analisa
            analisar analisamos avalia avaliar mostra-se mostram mostraram permite permitem permitir visa utiliza
            utilizam utilizar identificar verificar investigar compreender desenvolver melhorar apoiar promover obter
            realizar contribuir indicam possui possuem""",
        JJ: "novo nova novos novas grande grandes diferentes principais breve possível possíveis",
        NN: """comando mundo fernando orlando estado estados mercado mercados resultado resultados cuidado cuidados
            aprendizado significado sentido sentidos tecido tecidos fluido fluidos ácido ácidos cerrado camada camadas
            tomada medida medidas década mestrado doutorado semente sementes material materiais hospital animal animais
            sinal sinais jornal canal portal capital objetivo objetivos aplicativo aplicativos dispositivo dispositivos
            arquivo arquivos cultivo nível portugal""",
    },
    endings={
        RB: (3, "mente"),
        VBG: (2, "ando endo indo"),
        VB: (2, "ou itam izam icam ntam aram eram iram amos a-se e-se i-se u-se"),
        VBN: (3, _PARTICIPLES),
        JJ: (3, f"{_ADJECTIVES} ais vel veis eiro eira eiros eiras"),
    },
)

SPANISH = _classes(
    stop={
        DT: """el la los las lo un una unos unas este esta estos estas ese esa esos esas aquel aquella su sus mi mis
            nuestro nuestra nuestros nuestras cada todo toda todos todas otro otra otros otras algún alguna algunos
            algunas mismo misma varios varias muchos muchas cualquier tal tales cuyo cuya""",
        IN: """a al de del en por para con sin sobre entre hasta hacia desde durante mediante ante bajo contra tras
            según través como versus acerca usando utilizando partir dentro""",
        CC: "y e o u pero ni sino &",
        PRP: """yo nosotros él ella ellos ellas se me le les nos que qué quien cual cuál cuales donde dónde cuando cómo
            porque si esto eso ello algo""",
        VB: "es son fue fueron ser será siendo sido era sea está están estar ha han hay tiene tienen puede pueden debe",
        VBN: "basado basada basados basadas utilizado utilizada utilizados",
        RB: "no más menos muy también ya aún solo sólo así bien tan tanto además siempre aquí etc",
        CD: "uno dos tres cuatro cinco ii iii iv",
    },
    content={
        VB: """presenta presentan presentamos presentar propone proponemos proponer describe analiza analizar analizamos
            evalúa evaluar muestran permite permiten utiliza utilizan utilizar identificar determinar conocer
            desarrollar mejorar obtener realizar indican""",
        JJ: "nuevo nueva nuevos nuevas gran grandes diferentes principales breve posible posibles",
        NN: """comando fernando estado estados mercado mercados resultado resultados cuidado cuidados significado
            sentido tejido tejidos fluido fluidos ácido ácidos contenido contenidos medida medidas década alumnado
            profesorado material materiales hospital animal animales señal señales canal capital objetivo objetivos
            dispositivo dispositivos archivo archivos cultivo cultivos""",
    },
    endings={
        RB: (3, "mente"),
        VBG: (2, "ando iendo"),
        VB: (2, "ió ró zó có tó ló aron ieron amos"),
        VBN: (3, _PARTICIPLES),
        JJ: (3, f"{_ADJECTIVES} ales ble bles"),
    },
)

# Texts quote each other's languages, and a short one's language can be mistaken.
for _borrower, _lender, _words in [
    (PORTUGUESE, ENGLISH, "the of and with for in on to from an using"),
    (SPANISH, ENGLISH, "the of and with for in on to from an using"),
    (ENGLISH, PORTUGUESE, "de da das em para uma na"),
    (PORTUGUESE, SPANISH, "el la los las del en y una con"),
    (SPANISH, PORTUGUESE, "do da das em uma na com"),
]:
    _borrower.listed.update({word: _lender.listed[word] for word in _words.split()})

LANGUAGES = {"en": ENGLISH, "pt": PORTUGUESE, "es": SPANISH}

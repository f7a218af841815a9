"""English function words, in lower case. Contractions appear with both apostrophes."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split()) | frozenset(text.replace("'", "’").split())


_NEGATED_AUXILIARIES = _words("""
    ain't aren't can't couldn't daren't didn't doesn't don't hadn't hasn't haven't isn't mightn't mustn't
    needn't oughtn't shan't shouldn't wasn't weren't won't wouldn't
    aint arent cant couldnt didnt doesnt dont hadnt hasnt havent isnt shouldnt wasnt werent wont wouldnt
    cannot n't
""")

NEGATIONS = _NEGATED_AUXILIARIES | _words("""
    not no never neither nor none nobody nothing nowhere without hardly scarcely barely seldom rarely
""")

_PRONOUNS = _words("""
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how here there
""")
_DETERMINERS = _words("""
    a an the this that these those all another any both each either every few many more most much
    neither no none other own same some such
""")
_AUXILIARIES = _words("""
    be am is are was were been being have has had having do does did doing
    can could may might must ought shall should will would
""")
_PREPOSITIONS = _words("""
    about above across after against along among around as at before behind below between by down during
    for from in into of off on onto out over per since than through to toward towards under until up upon
    via with within without
""")
_CONJUNCTIONS_AND_ADVERBS = _words("""
    and or nor but yet so if unless because although though while whether
    again also further just not now once only then too very
""")
_CONTRACTIONS = _words("""
    i'm i've i'll i'd you're you've you'll you'd he's he'll he'd she's she'll she'd it's it'll it'd
    we're we've we'll we'd they're they've they'll they'd that's that'll there's here's who's what's let's
    could've should've would've
""")
# What tokenisers leave of a contraction: "we 've", "we ' ve", "ca n't", "didn ' t".
_PIECES = _words("""
    's 've 'll 're 'd 'm s ve ll re d m t ca wo
    ain aren couldn didn doesn don hadn hasn haven isn mightn mustn needn shan shouldn wasn weren wouldn
""")

STOPWORDS = (
    _PRONOUNS
    | _DETERMINERS
    | _AUXILIARIES
    | _NEGATED_AUXILIARIES
    | _PREPOSITIONS
    | _CONJUNCTIONS_AND_ADVERBS
    | _CONTRACTIONS
    | _PIECES
)


def is_stopword(word: str) -> bool:
    return word.lower() in STOPWORDS

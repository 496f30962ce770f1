"""What the synthetic reviews can say. In a pattern, {a|b|c} is a choice of one."""

# For each aspect of a stay: its bad, middling and good sentences.
ASPECTS: dict[str, tuple[list[str], list[str], list[str]]] = {
    "rooms": (
        [
            "The {bed|mattress} was {lumpy|sagging|rock hard} and the pillows were {thin|flat}.",
            "Our room was {cramped|tiny|gloomy}, with {worn|shabby|broken} furniture.",
            "The {wardrobe|lamp|sofa|television} in the bedroom was {broken|ancient|shabby}.",
            "A {dark|cramped|dated} room with a {sagging|creaky|narrow} bed and no balcony.",
            "The bed was not comfortable, and the {duvet|pillows|curtains} felt {thin|worn}.",
        ],
        [
            "The room had a {double|king|twin} bed, a {wardrobe|sofa} and a {television|lamp}.",
            "Our {room|bedroom} was {average|plain|adequate} in size, with simple furniture.",
        ],
        [
            "The {bed|mattress} was {wonderfully|very|so} comfortable, with {soft|plump} pillows.",
            "Our room was {spacious|bright|airy}, with {elegant|stylish|modern} furniture.",
            "We loved the {spacious|cosy|stylish} bedroom and its {balcony|sofa|king bed}.",
            "A {bright|spacious|cosy} room with a {huge|comfortable} bed and a soft duvet.",
        ],
    ),
    "cleanliness": (
        [
            "The {bathroom|shower|toilet} was {filthy|dirty|grimy} and smelled of {mould|drains}.",
            "We found {hair|mould|stains} {in the sink|on the towels|on the tiles|in the shower}.",
            "Housekeeping left {dirty|stained|damp} towels on the bathroom floor.",
            "The {shower|sink|toilet} {leaked|was blocked} and the tiles were not clean.",
        ],
        [
            "The bathroom has a {shower|bath}, a sink and the usual {soap|toiletries}.",
            "Housekeeping changed the {towels|soap and towels} every {other day|second day}.",
        ],
        [
            "The {bathroom|shower} was {spotless|immaculate|sparkling}, with fluffy towels.",
            "Housekeeping kept the {bathroom|tiles|bath and sink} {spotless|perfectly clean}.",
            "A {powerful|hot} shower, {fluffy|clean} towels and {lovely|luxurious} toiletries.",
        ],
    ),
    "service": (
        [
            "The {receptionist|manager|concierge} was {rude|dismissive|unhelpful} at the desk.",
            "{Staff|Reception} {ignored|forgot|lost} our {request|complaint|booking}.",
            "We queued {an hour|for ages} at reception, and the staff were not {friendly|helpful}.",
            "The manager {refused to apologise|never answered our complaint|argued with us}.",
        ],
        [
            "The {receptionist|staff at the desk} took our {booking|luggage} and gave us the keys.",
            "Reception staff were {busy|brisk|businesslike} on arrival.",
        ],
        [
            "The {staff|reception team} were {friendly|welcoming|attentive} and {helpful|kind}.",
            "The {concierge|receptionist|manager} greeted us with a {warm|big} smile on arrival.",
            "{Helpful|Attentive|Friendly} staff at the desk handled every {request|booking}.",
            "The {porter|concierge} was {charming|courteous|kind} and carried our luggage.",
        ],
    ),
    "food": (
        [
            "Breakfast was {bland|awful}, with {cold|rubbery} eggs and {weak|bitter} coffee.",
            "The buffet had {stale|soggy} {bread|pastries|toast} and {tinned|tasteless} fruit.",
            "Dinner in the restaurant was {tasteless|greasy|inedible}, and so was the dessert.",
        ],
        [
            "Breakfast is a buffet of {eggs|cereal|toast}, {fruit|bread} and {coffee|tea|juice}.",
            "The restaurant has a short {dinner|lunch} menu and some wine.",
        ],
        [
            "Breakfast was {delicious|superb}, with fresh {fruit|pastries|eggs} and great coffee.",
            "The restaurant served {delicious|excellent|tasty} {dinners|seafood} and fine wine.",
            "A {generous|tasty|varied} buffet with homemade {bread|pastries|dessert} and juice.",
        ],
    ),
    "location": (
        [
            "It is {far|miles|a long trek} from the {centre|station|old town}, with few buses.",
            "The {area|neighbourhood} felt {unsafe|deserted|remote}, with no shops nearby.",
            "An {inconvenient|awkward} location: we needed a taxi to reach the {centre|museums}.",
        ],
        [
            "The {station|centre|harbour} is {fifteen|twenty} minutes away by {bus|tram|taxi}.",
            "There are some shops in the {area|neighbourhood} and a {bus|tram} stop.",
        ],
        [
            "{Perfect|Ideal|Great} location, a short walk from the {station|museums|old town}.",
            "The {harbour|centre|market} and the {shops|museums} are an easy {walk|stroll} away.",
            "A {convenient|central|handy} location, minutes from the {tram|station|market}.",
        ],
    ),
    "noise": (
        [
            "{Traffic|Loud music|Slamming doors} kept us awake {all night|until dawn}.",
            "The walls are paper thin and we heard {noisy|loud} neighbours all night.",
            "We could not sleep for the noise from the {corridor|lift|nightclub|traffic}.",
        ],
        ["We heard a little {traffic|noise from the corridor} at night, so bring earplugs."],
        [
            "It was {quiet|peaceful|silent} at night and we slept {soundly|deeply}.",
            "{Soundproof windows|Thick walls} meant no noise and a {peaceful|restful} sleep.",
        ],
    ),
    "pool": (
        [
            "The {pool|spa|sauna} was {closed|crowded|freezing} and the loungers were rusty.",
            "The {gym|pool|garden} looked {neglected|run down}, so the children could not swim.",
        ],
        ["There is a small {pool|gym} beside the {garden|terrace}, with a few loungers."],
        [
            "The {heated|rooftop|gorgeous} pool and the {spa|sauna|terrace} were {relaxing|bliss}.",
            "The children loved to swim in the pool, and the {garden|terrace} is beautiful.",
            "We enjoyed a relaxing {massage in the spa|swim and sauna|afternoon on the loungers}.",
        ],
    ),
    "price": (
        [
            "{Overpriced|Far too expensive}, with hidden fees for {parking|wifi} on the bill.",
            "We were {overcharged|charged twice} for {parking|wifi} and never got a refund.",
            "Not worth the {money|price}: even {wifi|parking} costs extra.",
        ],
        ["The {price|rate} is typical, and {parking|wifi} is added to the bill."],
        [
            "{Excellent|Great|Good} value for money, with free {parking|wifi|parking and wifi}.",
            "The {price|rate} was {a bargain|very reasonable}, with {wifi|parking} included.",
        ],
    ),
}

OPENINGS = [
    "We stayed {two|three|four} nights in {spring|summer|autumn|winter}.",
    "Here for a {weekend|conference|wedding|family holiday|business trip}.",
    "Our {first|second|third} visit to this hotel.",
]

VERDICTS = (
    ["{Never again|Avoid this place|A terrible stay|Very disappointing|We will not return}."],
    ["{An okay stay overall|Fine for a short trip|Nothing special|A mixed experience}."],
    ["{Highly recommended|We will definitely return|A wonderful stay|We loved it}{.|!}"],
)

# Made-up places, each with the aspects in which it is better or worse than the rest.
HOTELS: dict[str, dict[str, float]] = {
    "Amberquay House": {"location": 1.3, "food": 0.9, "noise": -1.2},
    "Brindlemere Lodge": {"noise": 1.3, "pool": 1.1, "location": -1.3},
    "Cinderwharf Inn": {"price": 1.0, "cleanliness": -1.5, "rooms": -1.1},
    "Dovewater Grand": {"rooms": 1.4, "service": 1.2, "cleanliness": 1.0, "price": -1.0},
    "Elderspire Court": {"service": -1.5, "food": -0.9, "location": 0.8},
    "Fernhollow Resort": {"pool": 1.4, "food": 1.1, "service": 0.6},
    "Gullhaven Suites": {"rooms": 0.9, "cleanliness": 1.2, "food": -1.2},
    "Hazelmoor Motel": {"noise": -1.3, "pool": -1.3, "price": 0.7, "rooms": -0.6},
}

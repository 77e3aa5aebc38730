"""How each language writes the values that benchmarks/value_cases.py draws."""

from dataclasses import dataclass, replace


@dataclass(frozen=True, eq=False)
class Style:
    """How a language writes values. Lists are separated by `|`, and each {} in a sentence takes a value.

    `units` and `currencies` give a regular expression for what may come back for each layout, and `scales` one for
    each power of ten. `coins` matches the hundredths of any currency. `months` lists the names as in a date.
    """

    point: str
    separator: str
    scales: dict[int, tuple[str, str]]
    units: dict[str, str]
    currencies: dict[str, str]
    coins: str
    months: str
    dates: str
    times: str
    amounts: str
    days: str
    hours: str


_METRIC = {"{} kg": "kg", "{} km": "km(?!/)", "{} cm": "cm", "{} km/h": "km/h", "{} °C": "°C|℃", "{}%": "%"}
# After "de", as in un millón de kilómetros, a unit stays a word.
_KILOMETER = r"(?:k|ch|qu)il[oóô]m[eè]tr\w+"
_ROMANCE = {
    "{} kg": r"kg|(?:k|ch|qu)ilogram\w+",
    "{} km/h": rf"km/h|{_KILOMETER} (?:p[ao]r |ora)\w+",
    "{} km": rf"km(?!/)|{_KILOMETER}",
    "{} cm": r"cm|cent[ií]m[eè]tr\w+",
    "{} °C": "°C|Celsius",
    "{}%": "%",
}
_AMERICAN = Style(
    point=".",
    separator=",",
    scales={6: ("million", "million"), 9: ("billion", "billion"), 12: ("trillion", "trillion")},
    units=_METRIC,
    currencies={"${}": r"\$", "€{}": "€"},
    coins="cents?|pence|penny",
    months="January|February|March|April|May|June|July|August|September|October|November|December",
    dates="{y}-{m:02}-{d:02}|{name} {d}, {y}|{d} {name} {y}",
    times="{h12}:{m:02} {half}",
    amounts='{}|It was {}.|The total ({}) is final.|She wrote "{}" there.|Is it {}?|{} is the result|Result: {}; go on'
    "|It rose by {} last week.|We expected {}, but got {}.|It fell from {} down to {}.|Only {} remained|Let x = {}.",
    days="{}|It opened on {}.|By {}, all had left.|The letter ({}) is lost.|It ran from {} until {}.",
    hours="{}|We met at {} there|The train ({}) was late.|It is open from {} until {} daily",
)
_SPANISH = Style(
    point=",",
    separator=".",
    scales={6: ("millones", "mill(?:ón|ones)"), 12: ("billones", "bill(?:ón|ones)")},
    units=_ROMANCE,
    currencies={"{} €": "€|euros", "{} $": r"\$|dólares"},
    coins="céntimos?|centavos?",
    months="enero|febrero|marzo|abril|mayo|junio|julio|agosto|septiembre|octubre|noviembre|diciembre",
    dates="{y}-{m:02}-{d:02}|{d:02}/{m:02}/{y}|{d} de {name} de {y}",
    times="{h}:{m:02}",
    amounts="{}|Eran {}, dijo.|El total ({}) es firme.|Escribió «{}» allí.|¿Son {}?|Solo quedan {}|Sea x = {};"
    "|Queríamos {}, pero tenemos {}.|Bajó desde {} hasta {} ayer.",
    days="{}|Ocurrió el {} en Lima.|La carta ({}) falta.|Duró desde el {} hasta el {} allí.",
    hours="Llegamos a las {} en tren.|El tren (a las {}) se retrasa.|Abre desde las {} hasta las {}.",
)
_FRENCH = Style(
    point=",",
    separator=" ",
    scales={6: ("millions", "millions?"), 9: ("milliards", "milliards?")},
    units=_ROMANCE,
    currencies={"{} €": "€|euros", "{} $": r"\$|dollars"},
    coins=r"centimes?|cents?\b",
    months="janvier|février|mars|avril|mai|juin|juillet|août|septembre|octobre|novembre|décembre",
    dates="{y}-{m:02}-{d:02}|{d:02}/{m:02}/{y}|{d} {name} {y}",
    times="{h} h {m:02}|{h}h{m:02}|{h}:{m:02}",
    amounts="{}|Il y avait {}, dit-elle.|Le total ({}) est sûr.|Elle a écrit « {} » ici.|Est-ce {} ?|Soit x = {} ;"
    "|Nous voulions {}, et voici {} !|Cela passe de {} jusqu'à {} hier.",
    days="{}|C'était le {} à Lyon.|La lettre ({}) manque.|Ouvert du {} jusqu'au {} ici.",
    hours="{}|Nous arrivons à {} à Lyon.|Le train ({}) est là.|Ouvert de {} jusqu'à {}.",
)
_PORTUGUESE = Style(
    point=",",
    separator=".",
    scales={6: ("milhões", "milh(?:ão|ões)"), 9: ("bilhões", "bilh(?:ão|ões)")},
    units=_ROMANCE,
    currencies={"R$ {}": r"R\$|reais", "{} €": "€|euros"},
    coins="centavos?|cêntimos?",
    months="janeiro|fevereiro|março|abril|maio|junho|julho|agosto|setembro|outubro|novembro|dezembro",
    dates="{y}-{m:02}-{d:02}|{d:02}/{m:02}/{y}|{d} de {name} de {y}",
    times="{h}:{m:02}|{h}h{m:02}",
    amounts="{}|Eram {}, disse.|O total ({}) está certo.|Escreveu “{}” ali.|São {}?|Só restam {}|Seja x = {};"
    "|Queríamos {}, mas temos {}!|Caiu desde {} até {} ontem.",
    days="{}|Foi em {} no Porto.|A carta ({}) sumiu.|Durou desde {} até {} ali.",
    hours="Chegamos às {} ao Porto.|O voo (às {}) atrasou.|Abre das {} até às {}.",
)
_CHINESE = Style(
    point=".",
    separator=",",
    scales={4: ("万", "万(?!亿)"), 8: ("亿", "亿")},
    units={"{}kg": "公斤", "{}km": "公里", "{}cm": "厘米", "{}%": "%"},
    currencies={"{}元": "(?<!美)元", "${}": "美元"},
    coins="美分",
    months="|".join(f"{month}月" for month in range(1, 13)),
    dates="{y}-{m:02}-{d:02}|{y}/{m}/{d}|{y}年{name}{d}日",
    times="{h}:{m:02}",
    amounts="{}|结果是{}。|合计（{}）正确。|他写下“{}”就走了。|预计是{}，结果是{}。|x = {}",
    days="{}|开业是在{}。|信（{}）丢了。|从{}开始，到{}结束。",
    hours="见面是在{}整。|火车（{}整）晚了。|{}整开门，{}整关门。",
)
STYLES = {
    "en": _AMERICAN,
    "en-GB": replace(_AMERICAN, currencies={"£{}": "£", "€{}": "€"}, dates="{d:02}/{m:02}/{y}|{d} {name} {y}"),
    "de": Style(
        point=",",
        separator=".",
        scales={6: ("Mio.", "Million(?:en)?"), 9: ("Mrd.", "Milliarden?"), 12: ("Billionen", "Billion(?:en)?")},
        units=_METRIC,
        currencies={"{} €": "€", "{} $": r"\$"},
        coins="Cent|ct",
        months="Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember",
        dates="{y}-{m:02}-{d:02}|{d:02}.{m:02}.{y}|{d}. {name} {y}",
        times="{h}:{m:02} Uhr|{h}.{m:02} Uhr",
        amounts="{}|Es waren {}, sagt sie.|Die Summe ({}) gilt.|Sie schrieb „{}“ dazu.|Sind es {}?|{} ist das Ergebnis"
        "|Er rechnet mit {} oder mehr.|Wir wollten {}, bekamen aber {}!|Es fiel von {} auf {} zurück.|Sei x = {};",
        days="{}|Es begann am {} dort.|Bis zum {} bleibt es.|Der Brief ({}) fehlt.|Es lief vom {} bis zum {} weiter.",
        hours="{}|Wir kamen um {} an.|Der Zug ({}) fehlt.|Es ist von {} bis {} offen.",
    ),
    "lt": Style(
        point=",",
        separator=" ",
        scales={6: ("mln.", r"mln\."), 9: ("mlrd.", r"mlrd\."), 12: ("trln.", r"trln\.")},
        units=_METRIC,
        currencies={"{} €": "€", "{} USD": r"\$|USD"},
        coins=r"¢|cent\w+",
        months="sausio|vasario|kovo|balandžio|gegužės|birželio|liepos|rugpjūčio|rugsėjo|spalio|lapkričio|gruodžio",
        dates="{y}-{m:02}-{d:02}|{y} m. {name} {d} d.",
        times="{h}:{m:02} val.|{h}.{m:02} val.",
        amounts="{}|Buvo {}, sakė ji.|Suma ({}) galutinė.|Ji parašė „{}“ lentoje.|Ar tai {}?|Liko tik {}|Kai x = {};"
        "|Jis gavo apie {} ir išėjo.|Tikėjomės {}, bet gavome {}!|Krito nuo {} net iki {}|Palyginti su {}, tai daug.",
        days="{}|Tai įvyko {} mieste.|Iki {} visi išvyko.|Laiškas ({}) dingo.|Veikė nuo {} iki {} kasdien.",
        hours="{}|Susitikome {} mieste.|Traukinys ({}) vėlavo.|Dirbame nuo {} iki {} kasdien.",
    ),
    "pl": Style(
        point=",",
        separator=" ",
        scales={6: ("mln", "mln"), 9: ("mld", "mld"), 12: ("bln", "bln")},
        units=_METRIC,
        currencies={"{} zł": "zł", "{} USD": r"\$|USD"},
        coins=r"gr\b|grosz\w*|cent\w*",
        months="stycznia|lutego|marca|kwietnia|maja|czerwca|lipca|sierpnia|września|października|listopada|grudnia",
        dates="{y}-{m:02}-{d:02}|{d:02}.{m:02}.{y} r.|{d} {name} {y} r.",
        times="{h}:{m:02}",
        amounts="{}|Było {}, mówi.|Suma ({}) jest pewna.|Napisała „{}” tam.|Czy to {}?|Zostało tylko {}|Niech x = {};"
        "|Dostał około {} i wyszedł.|Chcieliśmy {}, ale mamy {}!|Spadło z {} aż do {}|W porównaniu z {} to dużo.",
        days="{}|Stało się to {} w mieście.|Do {} wszyscy wyjechali.|List ({}) zginął.|Działa od {} do {} codziennie.",
        hours="Spotkamy się o godz. {} w mieście.|Pociąg (godz. {}) stoi.|Czynne od godz. {} do godz. {} codziennie.",
    ),
    "ru": Style(
        point=",",
        separator=" ",
        scales={6: ("млн", "млн"), 9: ("млрд", "млрд"), 12: ("трлн", "трлн")},
        units={"{} кг": "кг", "{} км": "км(?!/)", "{} см": "см", "{} км/ч": "км/ч", "{} °C": "°C", "{}%": "%"},
        currencies={"{} руб.": "руб", "{} $": r"\$"},
        coins=r"коп\w*|цент\w*",
        months="января|февраля|марта|апреля|мая|июня|июля|августа|сентября|октября|ноября|декабря",
        dates="{y}-{m:02}-{d:02}|{d:02}.{m:02}.{y}|{d} {name} {y} г.",
        times="{h}:{m:02}",
        amounts="{}|Было {}, сказал он.|Сумма ({}) верна.|Она написала «{}» там.|Это {}?|Осталось лишь {}|Пусть x = {};"
        "|Он взял около {} и ушёл.|Мы ждали {}, но получили {}!|Упало от {} аж до {}|По сравнению с {} это много.",
        days="{}|Это было {} в городе.|До {} все уехали.|Письмо ({}) пропало.|Работает с {} по {} ежедневно.",
        hours="Мы встретились в {} у моста.|Поезд (в {}) опоздал.|Открыто с {} до {}.",
    ),
    "lv": Style(
        point=",",
        separator=" ",
        scales={6: ("milj.", r"milj\."), 9: ("mljrd.", r"mljrd\."), 12: ("trilj.", r"trilj\.")},
        units=_METRIC,
        currencies={"{} €": "€", "{} USD": r"\$|USD"},
        coins=r"cent\w+",
        months="janvārī|februārī|martā|aprīlī|maijā|jūnijā|jūlijā|augustā|septembrī|oktobrī|novembrī|decembrī",
        dates="{y}-{m:02}-{d:02}|{d:02}.{m:02}.{y}.|{y}. gada {d}. {name}",
        times="plkst. {h}:{m:02}|plkst. {h}.{m:02}",
        amounts="{}|Bija {}, viņa teica.|Summa ({}) ir galīga.|Viņa rakstīja „{}” tur.|Vai tas ir {}?|Palika tikai {}"
        "|Viņš saņēma ap {} un aizgāja.|Gaidījām {}, bet saņēmām {}!|Kritās no {} pat līdz {}|Ja x = {};",
        days="Tas notika {} pilsētā.|Viņš atbrauca {} un aizbrauca {} atkal.",
        hours="{}|Tikāmies {} pilsētā.|Vilciens ({}) kavējās.|Strādājam no {} līdz {} katru dienu.",
    ),
    "th": Style(
        point=".",
        separator=",",
        scales={6: ("ล้าน", "ล้าน")},
        units={"{} kg": r"kg|กก\.|กิโลกรัม", "{} km": r"km|กม\.|กิโลเมตร", "{}%": "%"},
        currencies={"{} บาท": "บาท|฿", "฿{}": "บาท|฿"},
        coins="สตางค์",
        months="มกราคม|กุมภาพันธ์|มีนาคม|เมษายน|พฤษภาคม|มิถุนายน|กรกฎาคม|สิงหาคม|กันยายน|ตุลาคม|พฤศจิกายน|ธันวาคม",
        dates="{y}-{m:02}-{d:02}|{d} {name} {y}",
        times="{h}:{m:02} น.|{h}.{m:02} น.",
        amounts="{}|ผลคือ {} เท่านั้น|ยอดรวม ({}) ถูกต้อง|เขาเขียน “{}” ไว้|ลดจาก {} เหลือ {}|ได้ {} แล้ว|x = {}",
        days="{}|เปิดเมื่อ {} ที่นี่|จดหมาย ({}) หายไป|ตั้งแต่ {} จนถึง {}",
        hours="{}|พบกันเวลา {} ที่นี่|รถไฟ ({}) มาช้า|เปิด {} และปิด {}",
    ),
    "es": _SPANISH,
    "es-MX": replace(_SPANISH, point=".", separator=",", currencies={"${}": r"\$|pesos", "{} €": "€|euros"}),
    "fr": _FRENCH,
    "fr-BE": _FRENCH,
    "fr-CH": _FRENCH,
    "it": Style(
        point=",",
        separator=".",
        scales={6: ("milioni", "milion[ei]"), 9: ("miliardi", "miliard[oi]")},
        units=_ROMANCE,
        currencies={"{} €": "€|euro", "{} $": r"\$|dollari"},
        coins="centesim[oi]",
        months="gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre",
        dates="{y}-{m:02}-{d:02}|{d:02}/{m:02}/{y}|{d} {name} {y}",
        times="{h}:{m:02}|{h}.{m:02}",
        amounts="{}|Erano {}, dice.|Il totale ({}) è giusto.|Ha scritto «{}» qui.|Sono {}?|Restano solo {}|Sia x = {};"
        "|Volevamo {}, ma abbiamo {}!|Scende da {} fino a {} oggi.",
        days="{}|Accadde il {} a Roma.|La lettera ({}) manca.|Resta dal {} fino al {} qui.",
        hours="Arriviamo alle ore {} a Roma.|Il treno (ore {}) ritarda.|Apre dalle ore {} fino alle ore {}.",
    ),
    "pt": _PORTUGUESE,
    "pt-PT": replace(
        _PORTUGUESE, scales={6: ("milhões", "milh(?:ão|ões)")}, currencies={"{} €": "€|euros"}, coins="cêntimos?"
    ),
    "zh": _CHINESE,
    "zh-Hant": replace(_CHINESE, scales={4: ("萬", "萬(?!億)"), 8: ("億", "億")}),
    "ja": replace(
        _CHINESE,
        scales={4: ("万", "万"), 8: ("億", "億"), 12: ("兆", "兆")},
        units={"{}kg": "キログラム", "{}km": "キロメートル", "{}%": "%"},
        currencies={"{}円": "円", "${}": "ドル"},
        amounts="{}|結果は{}です。|合計（{}）は正しい。|彼は「{}」と書いた。|予想は{}、結果は{}だった。|x = {}",
        days="{}|開店は{}です。|手紙（{}）がない。|{}に始まり、{}に終わる。",
        hours="{}|午前の便は{}です。|電車（{}）が遅れた。|{}に開き、{}に閉まる。",
    ),
    "hi": Style(
        point=".",
        separator=",",
        scales={5: ("लाख", "लाख"), 7: ("करोड़", "करोड़"), 9: ("अरब", "अरब"), 11: ("खरब", "खरब")},
        units=_METRIC,
        currencies={"₹{}": "₹", "${}": r"\$"},
        coins="पैस[ाे]|सेंट",
        months="जनवरी|फ़रवरी|मार्च|अप्रैल|मई|जून|जुलाई|अगस्त|सितंबर|अक्टूबर|नवंबर|दिसंबर",
        dates="{y}-{m:02}-{d:02}|{d:02}/{m:02}/{y}|{d} {name} {y}",
        times="{h}:{m:02}|{h}:{m:02} बजे",
        amounts="{}|कुल {} था।|योग ({}) सही है।|उसने “{}” लिखा।|क्या यह {} है?|हमें {} चाहिए था, पर {} मिला!|x = {}",
        days="{}|यह {} को खुला।|पत्र ({}) खो गया।|यह {} से लेकर {} तक चला।",
        hours="{}|हम {} मिले।|गाड़ी ({}) देर से आई।|यह {} से लेकर {} तक खुला है।",
    ),
}

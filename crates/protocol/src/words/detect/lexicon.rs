//! The words by which languages are told. Nouns of the trade are left out: everyone uses the English ones.

/// Words in lower case, each between two spaces. Searching the text needs no table in memory.
pub struct List(&'static str);

impl List {
    pub fn has(&self, word: &str) -> bool {
        let is_alone = |at: usize| self.0[..at].ends_with(' ') && self.0[at + word.len()..].starts_with(' ');
        self.0.contains(word) && self.0.match_indices(word).any(|(at, _)| is_alone(at))
    }
}

pub struct Lexicon {
    pub tag: &'static str,
    pub words: List,
    pub letters: &'static str,
    pub endings: &'static str,
}

/// English grammar.
pub const ENGLISH: List = List(
    " a about above actually after again against all already also am an and another any anything are \
    aren't as at back be because been before being below between both but by can can't cannot could \
    couldn't did didn't do does doesn't doesnt doing don't dont each else enough ever every everything \
    everywhere few first for from had has hasn't have haven't he her here here's his how i i'd i'll \
    i'm i've if in instead into is isn't it it's its just keep let let's lets like looks made many \
    maybe me might more most much must my need needs never not nothing now of on once one only onto or \
    other our out over please pls really same seems she should shouldn't since so some something still \
    such sure than that that's the their them then there there's these they they're think this those \
    through to too under until up us using very want was wasn't we we'll we're we've were what what's \
    when where whether which while who why will with without won't works would wouldn't wrong yet you \
    you're your ",
);

/// Words of other languages that English developers write too. Alone they prove nothing.
pub const ALSO_ENGLISH: List = List(
    " ad ada ai al ale alt ang ar att au aux av ay az bare base ben bin bio bu ca cd ce char ci come con \
    cos da dan dar dat de del den der des det di die din dir doe don't door dos du e el em en er es \
    est et even ex fare favor fix gen go gut ha hat hay id il im ini ins io ja k ko la lance las le \
    len les lies lo los ma mal man mas med meg men met mi mit mo mod mon na nay ne net ng ni no non nu \
    o od ole op ora os ou par pas pe per plus po poi pour pro q s sa sans se sem ser si sin son su sur \
    ta tack tar te tee ten ti till to todos toe tout u um un v van var ve vi via w war wat y yang z za \
    zip ",
);

/// What a person may say in any language, or as their whole message.
pub const FILLERS: List = List(
    " ah ahead bye continue cool danke done fine good great hello hey hi hm hmm ja lgtm nein nice nope \
    oh ok okay oops perfect proceed right sorry super thank thanks thx weiter yeah yep yes ",
);

/// How an English request starts.
pub const REQUESTS: List = List(
    " add adjust also analyse analyze are avoid build bump can change check clean close commit compare \
    convert copy could create debug delete deploy describe did display do document does don't drop \
    edit explain extract figure find finish fix generate give go help how i i'd i'm i've implement \
    improve include insert install investigate is keep let let's lets list look make merge migrate \
    move now open print push put read refactor remove rename replace revert review rewrite run save \
    search see set should show split start stop summarise summarize switch take tell test translate \
    try turn undo update upgrade use verify we what what's when where which who why would wrap write ",
);

/// English that a person writes, and a program seldom does.
pub const PERSONAL: List = List(" explain fix i i'd i'm i've let's me my our pls translate us we we're ");

/// English that asks about text in another language.
pub const ABOUT_WORDS: List = List(
    " chinese dutch english french german japanese korean mean means russian say spanish translate \
    translated translation ",
);

/// Programs that start a command.
pub const PROGRAMS: List = List(
    " apt aws brew bun cargo cat cd chmod cp curl docker echo gcloud gh git gradle grep helm kubectl ls \
    mkdir mv mvn node npm npx pip pnpm poetry pytest python python3 rg rm sed ssh sudo tar terraform \
    uv wget yarn ",
);

/// How a line of a program's output or of code starts, in lower case and with quotations taken out.
pub const OUTPUT_STARTS: &str = "at /|bash: |cannot |caused by|changes not staged|changes to be|could not |debug |\
    e   |err!|error |error[|exception |fail |failed |fatal|\
    file  '|help: |hint: |info |no such |note:  |npm err|npm warn|\
    on branch |panic: |permission denied|remote: |thread  '|traceback |unable to |uncaught |\
    unexpected |unhandled |untracked files|usage: |warn |warning |your branch |zsh: |\
    def |class |return |const |let mut |fn |func ";

/// Chinese and Korean that belongs to a request, and seldom to a label quoted in English.
pub const GRAMMAR_OF_REQUESTS: &str = "一下 一个 一個 然后 然後 帮 幫 怎么 怎麼 什么 什麼 咋 这个 這個 那个 这是 \
    这里 看看 报错 報錯 改成 里面 吧 呢 把 줘 줄래 해봐 왜 이거 이게 라고 라는 \
    나옵 나와 뜨는 떠요 인가 啥 意思 如何 原因 어떻게 뭐 무슨 는데 하고 에러 \
    에서 부탁 なぜ って";

/// Characters that are common in Chinese, and rare or written otherwise in Japanese.
pub const CHINESE_ONLY: &str = "这這个们們你您我请帮幫给吗嗎呢吧把么麼它檔會與來將從對讓說發關實應點數當於裡體經寫處變刪啟錄没沒\
    还说对为从过发开关问题错误测试码运删译编务库项该让时现实应执查看据显页节选择输录设创构动态样复认\
    证类换线处啥咋很就是";

/// Characters that only Japanese writes so.
pub const JAPANESE_ONLY: &str = "実変発対応関図処続検権済読売転単戻拡説訳歳駅気広黒込働畑枠経総絵録験証択価収効圧営帰従悪戦抜挙様\
    歴涙満焼産畳窓粋継緑聴脳蔵覧観釈鉄闘険隠雑霊頼顕駆髄";

/// Words that make up short Japanese messages with no kana.
pub const JAPANESE_WITHOUT_KANA: &str = "了解 完了 終了 承知 修正 確認 削除 追加 以上 仕様 不具合 再起動 作成 至急 \
    大丈夫 機能 設定 画面";

/// German is first, so that it loses a tie. A close relative of another may be taken for it.
pub const LEXICONS: [Lexicon; 19] = [
    Lexicon {
        tag: "de",
        words: List(
            " aber alle allen alles als also alte alten am an andere anderen anders anpassen auch auf \
            aus bau baue bauen bedeutet behebe bei beide beim benenne benutze bereits besser bevor bin \
            bis bisher bisschen bitte bleibt brauche brauchen da dabei daher damit danach dann daran \
            darauf darf darin das dass datei dateien davon dazu dein deine dem den denn der des dich \
            die dies diese diesem diesen dieser dieses dir doch dort drei du durch eben ebenfalls eher \
            eigentlich ein eine einem einen einer eines einfach einmal entferne entfernen er erklaere \
            erst erste erstelle erstellen ersten erstmal es etwas falls falsch fehl fehlen fehler \
            fehlt fertig finde fuege fuehre fuer funktion funktioniert ganz ganze gar gehen geht \
            gemacht genau genug gerade gern gerne gib gibt gibts ging gleich guck gut hab habe haben \
            hast hat hatte heute hier hin hinzu ich ihm ihn ihr im immer in innerhalb ins irgendwie \
            ist jede jeden jeder jedes jetzt kann kannst kaputt kein keine keinen klappt klar kommt \
            kurz lass lassen laufen leer leider letzte letzten liegt lies loesche mach mache machen \
            mal man mehr mein meine meinem meinen meiner mich mir mit muss musst nach neben nehmen neu \
            neue neuen neuer neues nicht nichts nimm noch nochmal nun nur nutze ob oben oder ohne \
            ordner passt pruefe raus rein richtig sag schau schon schreib schreibe schreiben sehr sein \
            seine seit selbst setze sich sie siehe sieht sind so soll sollen sollte solltest sondern \
            sonst sowie starte statt steht stimmt suche teste tut ueber um und uns unser unsere unten \
            unter verwende viel vom von vor vorher war waren warum was weg wegen weil welche welcher \
            wenig wenn wer werden wie wieder wieso will wir wird wo wurde wurden zeig zeige zeile zu \
            zuerst zum zur zurueck zwei zwischen ",
        ),
        letters: "äöüß",
        endings: "en ung ungen keit heit lich liche lichen ieren iere iert ierst isch ische ischen",
    },
    Lexicon {
        tag: "nl",
        words: List(
            " aan aanpassen af al alle alleen alles als alsjeblieft alstublieft ben bestand bestanden \
            bij daar daarna dan dat de deze die dit doe doen door draai draaien dus een eens eerst \
            eigenlijk en er even fout gaan gaat gebruik geef geeft geen goed graag heb hebben hebt \
            heeft het hier hij hoe ik in is je jij jullie kan kijk kijken klopt kun kunnen kunt laat \
            maak maar maken me meer met mij mijn moet moeten naar niet nieuwe nog nu of om omdat ons \
            onze ook op opnieuw over pas schrijf staat te terug toe toevoegen uit van veel verwijder \
            voeg voor waar waarom wanneer was wat we weer wel welke werkt wij wil worden wordt zie \
            zijn zo zodat zonder zorg zou ",
        ),
        letters: "ëï",
        endings: "en lijk lijke heid atie ingen eren",
    },
    Lexicon {
        tag: "fr",
        words: List(
            " a ai ajoute ajouter au aussi aux avant avec bien c' ce cela ces cet cette comme corrige d' \
            dans de des dois du elle en encore ensuite erreur est et faire fais fait faut fichier \
            fichiers il j' je l' la lance le les ma maintenant mais me merci mes moi mon n' ne non \
            nous on ou par pas peut peux peux-tu plus pour pourquoi puis qu' quand que qui sans se si \
            son sont supprime sur tous tout toutes tu un une veux vous y ",
        ),
        letters: "éèêàçùûîôœâ",
        endings: "",
    },
    Lexicon {
        tag: "es",
        words: List(
            " a agrega ahora al algo antes archivo archivos arregla así borra como con corrige crea \
            cuando de del donde ejecuta el ella en es esa ese eso esta este esto estos favor funciona \
            gracias hacer hay haz la las le lo los luego me mi muy necesito no nueva nuevo o para pero \
            por porque pruebas puede puedes que quiero revisa se si sin sobre son su tiene todas todos \
            un una y ya ",
        ),
        letters: "áéíóúñ",
        endings: "cion ando mente",
    },
    Lexicon {
        tag: "pt",
        words: List(
            " a adicione agora ao aqui arquivo arquivos as com como corrija crie da das de depois do dos \
            e ele em erro essa esse esta este estou eu favor fazer foi isso mais mas me meu minha \
            muito na nao no nos o obrigado os ou para pela pelo pode por porque pra preciso quando que \
            quero se sem ser tem testes todos um uma voce ",
        ),
        letters: "ãõçáéíóúâêô",
        endings: "ando mente",
    },
    Lexicon {
        tag: "it",
        words: List(
            " a aggiungi al alla anche che ci come con correggi cosa crea da dei del della delle di dopo \
            e errore esegui fai fare favore funziona gli grazie ha ho i il in l' la le lo ma mi nel \
            nella non nuovo ora per perche poi puoi quando questa questo se si sono su sul tutti tutto \
            un una uno voglio ",
        ),
        letters: "àèéìòù",
        endings: "zione zioni mente ando",
    },
    Lexicon {
        tag: "sv",
        words: List(
            " alla att av bara dem den denna det detta din dina du efter eller en ett fel filen fungerar \
            har hur i inga ingen innan inte jag kan med men mig nu och om sedan sig ska skapa som tack \
            till upp ut vad vi vill ",
        ),
        letters: "åäö",
        endings: "erna arna",
    },
    Lexicon {
        tag: "da",
        words: List(
            " af alle at av bare den denne der det dette du en er et feil fejl filen for fra har hva \
            hvad hvorfor i ikke jeg kan med meg men mig og om opp skal som til ud vi vil virker ",
        ),
        letters: "åæø",
        endings: "",
    },
    Lexicon {
        tag: "pl",
        words: List(
            " aby ale czy dla dlaczego do dodaj i jak jest mi na napisz napraw nie od oraz plik pliku po \
            potem przez sie tak te tego ten teraz testy to tym uruchom w wszystkie z za ze ",
        ),
        letters: "ąćęłńóśźż",
        endings: "",
    },
    Lexicon {
        tag: "cs",
        words: List(
            " a aby ale co do i jak jako je jsem jsou kako koji molim na nebo nije oprav ovaj ovo pak \
            pro se soubor sve tak tento testy to tuto u v z za ",
        ),
        letters: "áčďéěíňřšťúůýžćđ",
        endings: "",
    },
    Lexicon {
        tag: "tr",
        words: List(
            " ama bana ben bir bu bunu da daha de dosya ekle gibi hata her ile mi nasil ne neden olarak \
            sil sonra testleri var ve yap yaz yeni yok ",
        ),
        letters: "çğıöşü",
        endings: "leri yor",
    },
    Lexicon {
        tag: "id",
        words: List(
            " ada akan anda apa atau bagaimana belum bisa buat buatkan dan dari dengan di ini itu \
            jalankan jangan juga ke kenapa lalu mengapa pada perbaiki saya semua sudah tambahkan tidak \
            tolong untuk yang ",
        ),
        letters: "",
        endings: "nya kan",
    },
    Lexicon {
        tag: "vi",
        words: List(" cho khi nay sau trong "),
        letters: "ăâđêôơưạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹàáãèéìíòóõùúý",
        endings: "",
    },
    Lexicon {
        tag: "ro",
        words: List(" aceasta acest acum ce cu de din este la nu pe pentru poti rog sa si sunt te toate un "),
        letters: "ăâîșțşţ",
        endings: "",
    },
    Lexicon {
        tag: "fi",
        words: List(
            " ei ja jos kaikki kanssa kiitos korjaa kun miksi miten mutta nyt ole on ovat se sitten tai \
            tee testit voitko ",
        ),
        letters: "äö",
        endings: "ssa ssä sta stä",
    },
    Lexicon {
        tag: "hu",
        words: List(" a az azt csak egy ez ezt hogy is kell majd meg mert nem vagy van "),
        letters: "áéíóöőúüű",
        endings: "",
    },
    Lexicon {
        tag: "et",
        words: List(" ei et ja kas kui mis mitte on palun seda see siis "),
        letters: "äöõü",
        endings: "",
    },
    Lexicon {
        tag: "ca",
        words: List(" als amb aquest aquesta de del dels el els es i la les no per pot que si un una "),
        letters: "àçèéíòóú",
        endings: "",
    },
    Lexicon {
        tag: "tl",
        words: List(" ako ang ay bakit hindi ito ko kung lahat mga mo na ng para po sa yung "),
        letters: "",
        endings: "",
    },
];

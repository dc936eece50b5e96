import WhistleSystem

/// What the words at the head of a score stand for.
enum ScoreWords {
    /// "Untitled", which editors put before or after their word for a score.
    private static let nameless: Set<String> = keys(
        """
        untitled, unnamed, no title, unbenannt, unbenannte, ohne titel, sans titre, sans nom, sin título, sin nombre,
        senza titolo, sem título, sense títol, sen título, izenbururik gabeko, naamloos, naamloze, zonder titel,
        namnlös, namnlöst, utan titel, uten tittel, uten navn, navnløst, unavngivet, uden titel, nimetön, nimetu,
        bez tytułu, bez nazwy, bez názvu, nepojmenovaná, nepojmenovaný, bez naslova, brez naslova, neimenovana,
        névtelen, cím nélküli, fără titlu, fără nume, başlıksız, isimsiz, adsız, be pavadinimo, bez nosaukuma,
        без названия, без имени, безымянная, без назви, без заглавие, без наслова, χωρίς τίτλο, ανώνυμη, ללא שם,
        ללא כותרת, بدون عنوان, بلا عنوان, tanpa judul, không tên, không có tiêu đề, ไม่มีชื่อ, 無題, 無題の, 名称未設定,
        名称未設定の, タイトルなし, 未命名, 未命名的, 无标题, 無標題, 제목 없음, 제목 없는, 이름 없는
        """)
    private static let scores: Set<String> = keys(
        """
        score, project, partitur, partition, partitura, partituur, spartito, partituuri, partytura, kotta,
        notový zápis, skladba, noty, nota, партитура, παρτιτούρα, תווים, פרטיטורה, スコア, 楽譜, 乐谱, 樂譜, 总谱, 악보
        """)
    /// The names of a template's fields, which stay in them until someone types there.
    private static let labels: Set<String> = keys(
        """
        title, titel, titre, título, titolo, títol, tittel, otsikko, tytuł, název, cím, titlu, başlık, название,
        заголовок, назва, τίτλος, כותרת, タイトル, 标题, 標題, 제목, subtitle, untertitel, sous-titre, subtítulo,
        sottotitolo, ondertitel, podtytuł, подзаголовок, サブタイトル, 副标题, 副標題, 부제, work title, movement title,
        new score, composer, komponist, compositeur, compositor, compositore, componist, kompositör, säveltäjä,
        kompozytor, skladatel, zeneszerző, besteci, композитор, συνθέτης, 作曲者, 作曲家, 作曲, 작곡가, music21,
        music21 fragment
        """)
    /// They tell one movement from the next, but name no music by themselves.
    private static let ofMovements: Set<String> = keys(
        """
        no, nr, n, op, movement, mvt, mov, satz, mouvement, part, st, nd, rd, th, first, second, third, fourth, adagio,
        adagietto, allegro, allegretto, andante, andantino, grave, largo, larghetto, lento, maestoso, moderato, presto,
        prestissimo, vivace, assai, molto, poco, un, ma, non, troppo, con, brio, moto, e, cantabile, sostenuto, tempo,
        di, finale, rondo, scherzo, menuet, menuetto, minuet, minuetto, trio, prelude, overture, aria, air, allemande,
        courante, sarabande, gavotte, gigue
        """)
    private static let remarkOpenings: [String] = [
        "(", "arr.", "arranged ", "arrangement", "transcri", "words by", "words and music", "music by", "lyrics by",
        "copyright", "©", "http", "www.", "for piano", "for voice", "for satb", "for guitar",
    ]
    private static let fileEndings: [String] = [".mxl", ".xml", ".musicxml", ".mid", ".midi", ".mscz", ".sib"]

    /// Whether an editor or a converter wrote it, because nobody had filled in the field.
    static func isPlaceholder(_ text: String) -> Bool {
        if fileEndings.contains(where: text.lowercased().hasSuffix) { return true }
        // "Composer / arranger" is known by its first half, and "Untitled 2" without its number.
        let key: String = String(text.prefix { $0 != "/" }).comparisonKey.filter { !$0.isNumber }
        return labels.contains(text.comparisonKey) || labels.contains(key) || nameless.contains(key)
            || scores.contains { score in
                key == score || (key.hasPrefix(score) && nameless.contains(String(key.dropFirst(score.count))))
                    || (key.hasSuffix(score) && nameless.contains(String(key.dropLast(score.count))))
            }
    }

    /// Such as "II. Adagio" or "No. 3".
    static func needsItsWork(_ title: String) -> Bool {
        words(in: title).allSatisfy { isNumeral($0) || ofMovements.contains($0.filter { !$0.isNumber }) }
    }

    /// Such as "2. Am Hafen", "No. 2" or "II. Allegro".
    static func isNumberedHeading(_ text: String) -> Bool {
        let start: String = String(text.prefix(40)).folded
        let pieces: [String] = words(in: start)
        guard let first: String = pieces.first else { return false }
        if first == "no" || first == "nr" { return pieces.dropFirst().first.map(isNumeral) == true }
        return isNumeral(first) && start.hasPrefix(first + ". ")
    }

    /// Such as "arr. Ada Lark" or "(for two voices)".
    static func isRemark(_ text: String) -> Bool {
        remarkOpenings.contains(where: text.lowercased().hasPrefix) && (text.first != "(" || text.last == ")")
    }

    static func words(in text: String) -> [String] {
        text.folded.split { !$0.isLetter && !$0.isNumber }.map(String.init)
    }

    private static func isNumeral(_ word: String) -> Bool {
        word.count <= 4 && (word.allSatisfy(\.isNumber) || word.allSatisfy("ivx".contains))
    }

    private static func keys(_ list: String) -> Set<String> {
        Set(list.split(separator: ",").map { String($0).comparisonKey })
    }
}

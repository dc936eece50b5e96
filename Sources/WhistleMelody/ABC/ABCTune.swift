import WhistleSystem

/// One tune's lines, read into what its first voice plays.
struct ABCTune {
    let parsed: ParsedTune

    init(_ lines: [ABCLine], firstLine: Int, playedBy performance: inout Performance) throws(TuneFault) {
        var (title, composer, order): (String?, String?, [Character]?) = (nil, nil, nil)
        var otherTitles: [String] = []
        var music: ABCMusic = ABCMusic()
        var place: Int = firstLine
        do throws(TuneFault) {
            for line in lines {
                place = line.number
                switch line.field {
                case ("T", let value)? where title == nil: title = ABCFields.text(value).nonEmpty
                // In the body, a title names a section.
                case ("T", let value)?: if !music.hasKey, !value.isEmpty { otherTitles.append(ABCFields.text(value)) }
                case ("C", let value)?: composer = composer ?? ABCFields.text(value).nonEmpty
                case ("P", let value)? where !music.hasKey: order = try ABCFields.partOrder(value)
                case (let name, let value)?: try music.set(name, to: value)
                // Before the key, a stray line is the rest of a remark that was wrapped.
                case nil: if music.hasKey { try music.read(line.text) }
                }
            }
            place = firstLine
            guard music.hasKey else { throw TuneFault("It has no K: line to give its key and end its header.") }
            let notes: [Note] = try performance.notes(of: music.symbols, partOrder: order)
            parsed = ParsedTune(
                title: title, composer: composer, melody: try Melody(checking: notes), otherTitles: otherTitles)
        } catch {
            throw TuneFault((title.map { "'\($0)': " } ?? "") + error.reason, line: place)
        }
    }
}

import WhistleHTTP
import WhistleKit

/// How a whistle is named and summed up, wherever it is shown.
extension Whistle {
    var path: String { "/w/\(id)" }
    var apiPath: String { "\(Route.prefix)/whistles/\(id)" }
    var audioPath: String { apiPath + "/audio" }

    /// Whether the reader is its owner.
    var isOwn: Bool { origin != nil }

    /// Whether it is kept, and not asked.
    var isMemo: Bool { visibility == .private }

    /// Whether the reader is being asked to name it, or is waiting for others to.
    var isBeingAsked: Bool { answer == nil && question != false && !(isMemo && isOwn) }

    /// What anyone may call it.
    var publicName: String {
        if let title { return title }
        if isMemo { return "An untitled memo" }
        if question == false { return "Something to hear" }
        return genre == "Unknown" ? "What is this tune?" : "What is this \(genre) tune?"
    }

    /// Only its owner is shown the file's name.
    var displayName: String { sealed ? "Sealed whistle" : title ?? origin?.fileName ?? publicName }

    var link: HTML { .link("\(words: displayName)", to: path) }

    var length: HTML? { audio.map { "\(TimeSpan.clock($0.seconds))" } }

    var labels: HTML {
        let audience: String? = channel == nil ? [.private: "Private", .unlisted: "Unlisted"][visibility] : nil
        return [
            genre == "Unknown" ? nil : .label("\(words: genre)"),
            channel.map { .label("#\(words: $0)", style: visibility == .channel ? "quiet" : "") },
            audience.map { .label("\($0)", style: "quiet") },
            question == false && !isMemo ? .label("To hear") : nil,
            hidden ? .label("Hidden by a moderator", style: "quiet") : nil,
        ]
    }

    /// To the folder that it was imported from. Only its owner has one.
    var folderLink: HTML? {
        guard let folder: String = origin?.folder, let path: String = origin?.path else { return nil }
        let inner: [Substring] = path.split(separator: "/").dropLast()
        let address: String = "/mine" + Parameters([("path", ([folder[...]] + inner).joined(separator: "/"))]).queryText
        return .link("\(words: ([LocalPath(folder).name[...]] + inner).joined(separator: "/"))", to: address)
    }

    /// For a list, in which its name has the ID `name-ID`.
    var playButton: HTML {
        .playButton(audioPath, attributes: "data-id=\"\(id)\" aria-describedby=\"name-\(id)\"\("disabled", if: sealed)")
    }
}

extension PageContext {
    /// `more` is what to add under each one's name.
    func cards(_ whistles: [Whistle], more: (Whistle) throws -> HTML = { _ in "" }) throws -> HTML {
        .element("ul", style: "cards", HTML(try whistles.map { try card($0, more: more($0)) }))
    }

    /// A small picture of its sound.
    func glimpse(of whistle: Whistle) throws -> HTML {
        .waveform(try askIfThere(GetWaveform(of: whistle.id))?.bars(count: 16) ?? "")
    }

    private func card(_ whistle: Whistle, more: HTML) throws -> HTML {
        let texts: [String] = [whistle.title ?? whistle.origin?.fileName, whistle.comment].compactMap {
            $0.map { String($0.prefix(160)) }
        }
        let solution: HTML? = whistle.answer.map {
            "\(Icon.tick.html)\(unseen: "Solved: ")\(HTML.song($0.title, by: $0.artist))"
        }
        let name: HTML = .link(solution ?? "\(texts.first ?? whistle.displayName)", to: whistle.path)
        let excerpt: HTML? = texts.dropFirst(solution == nil ? 1 : 0).first.map { .quotation($0, style: "excerpt") }
        let hasGuesses: Bool = solution == nil && whistle.suggestionCount > 0
        let guesses: HTML? = hasGuesses ? "\(counted(whistle.suggestionCount, "guess", "guesses"))" : nil
        let facts: HTML = .metaLine(
            ["\(words: whistle.owner)", .time(whistle.createdAt), guesses], labels: whistle.labels)
        return """
            <li class="card">\(whistle.playButton)
            <div><h3 id="name-\(whistle.id)" dir="auto">\(name)</h3>\(excerpt)\(more)\(facts)</div>
            <div class="glimpse">\(try glimpse(of: whistle))\(whistle.length)</div></li>
            """
    }
}

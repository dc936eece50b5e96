import Glibc
import WhistleClient

extension Option {
    fileprivate static let seal: Option = Option(
        "seal", "Encrypt it here under a passphrase, which cannot be recovered.")
}

extension Command {
    static let upload: Command = Command(
        name: "upload", summary: "Post recordings, so that others can name the tune.",
        details: """
            A file is judged by its contents, whatever its name. Use - to read one from standard input. \
            An upload is public unless you say otherwise. If the melody is recognised, its song is suggested at once.
            """,
        operands: [Operand("FILE", .oneOrMore, completing: .files)], options: Option.details + [.noIdentify, .seal],
        examples: [
            "upload tune.m4a --genre pop --comment 'From an advert?'", "upload - --visibility private < take.wav",
            "upload demo.wav --seal",
        ]
    ) { session in
        let details: WhistleChanges = try session.input.details()
        let files: [Argument] = session.input.operands
        if files.contains(where: { $0.text == "-" }), isatty(0) == 1 {
            throw Problem(
                .usage, "Standard input is a terminal, not a recording.",
                advice: "Pipe a file in, or use \(command: "whistle record").")
        }
        let library: any WhistleService = try await session.libraryToFill(readingOffline: session.input.has(.seal))
        let vault: Vault? = session.input.has(.seal) ? try await session.vaultForSealing(in: library) : nil
        let occasion: String = Occasion.new()
        try await session.sending(to: library) {
            try await session.forEachOperand { file in
                var upload: Upload =
                    file.text == "-" ? Upload(standardInputWith: details) : Upload(file.path, details: details)
                upload.identifies = !session.input.has(.noIdentify)
                upload.occasion = occasion
                try await session.post(upload, to: library, sealedBy: vault, inFull: files.count == 1)
            }
        }
    }
}

extension Session {
    /// Uploads, or keeps it in the outbox, and says which. `onceSafe` is called as soon as either is durable.
    func post(
        _ plain: Upload, to library: any WhistleService, sealedBy vault: Vault? = nil, inFull: Bool,
        onceSafe: () throws -> Void = {}
    ) async throws {
        let upload: Upload = try await vault?.seal(plain) ?? plain
        let result: UploadResult
        if let remote: RemoteLibrary = library as? RemoteLibrary {
            console.status("Waiting for \(remote.url)…")
            let delivery: Delivery = try await Outbox().upload(upload, to: remote, account: accountName(on: remote.url))
            guard let sent: UploadResult = delivery.upload else {
                try onceSafe()
                if try await vault?.isNew == true {
                    console.warn("The passphrase could not be checked against your other sealed whistles.")
                }
                return try showQueued(delivery.item)
            }
            result = sent
        } else {
            result = try await library.upload(upload)
        }
        try onceSafe()
        try await announce(vault?.open(result, of: upload) ?? result, in: library, inFull: inFull && vault == nil)
    }

    /// Shows a new whistle, where it went and who can hear it. It is saved, so losing the server now is no failure.
    private func announce(_ result: UploadResult, in library: any WhistleService, inFull: Bool) async throws {
        let whistle: Whistle = result.whistle
        let place: Place = try place()
        let link: String? = try await link(to: whistle.id, in: library)
        if console.printsJSON {
            return try console.print(json: [
                JSONWithExtraKeys(
                    whistle,
                    [
                        "warnings": result.warnings, "suggestions": result.suggestions,
                        "library": place.description, "link": link,
                    ])
            ])
        }
        let audience: String =
            whistle.sealed
            ? "sealed: only your passphrase opens it" : "\(whistle.placement): \(whistle.visibility.audience)"
        let whereabouts: Text = "in the library \(try placeName()). It is \(audience)."
        if inFull,
            let waveform: Waveform = try await unlessAway({ try await library.perform(GetWaveform(of: whistle.id)) })
        {
            try console.print(whistle.card(waveform, width: console.textWidth) + ["", "Saved \(whereabouts)"])
        } else {
            try console.print("\(whistle.id, .cyan)  \(whistle.displayName, .bold) saved \(whereabouts)")
        }
        if let link, whistle.visibility != .private { try console.print("Share it: \(link, .bold)") }
        for suggestion in result.suggestions {
            try console.print(
                "It sounds like \(suggestion.song, .green). If so: \(suggested("accept \(suggestion.id)"))")
        }
        for warning in result.warnings { console.warn("\(whistle.displayName): \(warning)") }
    }
}

import WhistleKit

func nameTheTune(in clip: LocalPath, using service: some WhistleService) async throws -> String? {
    let matches = try await service.perform(Identify(listeningTo: RecordingFile(clip))).matches
    return matches.first(where: \.confident)?.title
}

func askAndAnswer(folder: LocalPath, cache: LocalPath, clip: LocalPath, copy: LocalPath) async throws -> Whistle {
    var options = Library.Options()
    options.cache = DownloadCache(folder: cache, limit: 50_000_000)
    let ada = try await Library.open(folder, as: "ada", options: options)
    let bo = ada.acting(as: "bo")

    let details = WhistleChanges(comment: "From an advert?", genre: "classical")
    let whistle = try await ada.upload(Upload(clip, details: details)).whistle

    try await bo.download(Download(whistle.id, format: .mp3)).save(to: copy)
    let guess = try await bo.perform(AddSuggestion(to: whistle.id, title: "Ode to Joy"))

    // Both are saved, or neither.
    let (answer, renamed) = try await ada.performTogether(
        AcceptSuggestion(guess.id), EditWhistle(whistle.id, changes: WhistleChanges(title: "Found it")))
    precondition(answer.state == .accepted && renamed.title == "Found it")

    do {
        try await ada.perform(EditWhistles([whistle.id], changes: WhistleChanges(title: "Stale"), ifRevision: 1))
    } catch let problem as Problem where problem.code == .conflict {
        print("It is now called \(problem.conflict?.current.title ?? "nothing").")
    }
    return try await bo.perform(GetWhistle(whistle.id))
}

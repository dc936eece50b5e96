/// What has happened in one transaction since its followers last ran.
final class Journal {
    /// In order, each once.
    private(set) var events: [Event] = []
    private var seen: Set<Event> = []

    /// Returns whether it is news.
    func add(_ event: Event) -> Bool {
        guard seen.insert(event).inserted else { return false }
        events.append(event)
        return true
    }
}

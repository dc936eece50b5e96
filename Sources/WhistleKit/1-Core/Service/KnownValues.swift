extension OpenSet {
    /// Refuses a value that this version does not know. `name` says what it was meant to be.
    func require(among known: [Self], called name: String) throws {
        guard known.contains(self) else {
            throw Problem(
                .invalidInput, "'\(rawValue)' is not a \(name).",
                hint: "Choose \(Spelling.list(known.map(\.rawValue))).")
        }
    }
}

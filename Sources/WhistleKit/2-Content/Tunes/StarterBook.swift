/// The built-in book.
enum StarterBook {
    static let name: String = Tunebook.starter

    static func refuseChanges(to book: String) throws {
        guard book.trimmed.folded == name else { return }
        throw Problem(
            .forbidden, "The starter book is built in and cannot be changed.",
            hint: "Keep your own tunes in another book.")
    }
}

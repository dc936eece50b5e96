/// The names of a row's cells, as `ApplyNotes` takes them.
enum Cell {
    static let file: String = "file"
    static let title: String = "title"
    static let genre: String = "genre"
    static let comment: String = "comment"
    static let date: String = "date"
    static let visibility: String = "visibility"
    static let answer: String = "answer"
    static let details: [String] = [title, genre, comment, date, visibility, answer]
    /// Headings that name the file, the likeliest first.
    static let fileHeadings: [String] = ["file", "filename", "path", "filepath"]
    /// Starts a field's name. In a heading, it keeps a field called "title" apart from the title.
    static let fieldPrefix: String = "fields."
    /// Starts the headings that a CSV export adds for reading only.
    static let readOnlyPrefix: String = "whistle."

    static func field(in name: String) -> String? {
        name.hasPrefix(fieldPrefix) ? String(name.dropFirst(fieldPrefix.count)) : nil
    }
}

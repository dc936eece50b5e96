import WhistleMelody

/// Why reading a tune failed, or nothing if it did not fail so.
func fault(_ read: () throws -> some Any) -> String {
    do {
        _ = try read()
        return ""
    } catch {
        return (error as? TuneFault)?.reason ?? ""
    }
}

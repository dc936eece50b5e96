import WhistleKit

/// Completion scripts. Each finds the command among the words typed so far, then offers what the catalog declares.
enum Completions {
    static func bash() -> String {
        func offer(_ completion: Completion) -> String {
            switch completion {
            case .nothing: ":"
            case .files: "compopt -o default 2>/dev/null"
            case .folders: "compopt -o dirnames 2>/dev/null"
            case .words(let words):
                "mapfile -t COMPREPLY < <(compgen -W '\(words.joined(separator: " "))' -- \"$current\")"
            }
        }
        let cases: [String] = places.map { place in
            let values: [String] = place.options.filter { $0.value != nil }.map {
                "                \($0.spellings.joined(separator: "|"))) \(offer($0.completion)) ;;"
            }
            return """
                        '\(place.name)')
                            case $previous in
                \(values.joined(separator: "\n"))
                                *) if [[ $current == -* ]]; then
                                    \(offer(.words(place.options.map { "--" + $0.name })))
                                else
                                    \(offer(place.operands))
                                fi ;;
                            esac ;;
                """
        }
        return """
            # bash completion for whistle
            _whistle() {
                local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' index word
                COMPREPLY=()
                [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
                [[ $current == = ]] && current=
                for ((index = 1; index < COMP_CWORD; index++)); do
                    word=${COMP_WORDS[index]}
                    case ${command:+$command }$word in
                        \(commandPattern)) command=${command:+$command }$word ;;
                        \(globalValuePattern)) index=$((index + 1)) ;;
                    esac
                done
                case $command in
            \(cases.joined(separator: "\n"))
                esac
            }
            complete -F _whistle whistle
            """
    }

    static func zsh() -> String {
        func offer(_ completion: Completion) -> String {
            switch completion {
            case .nothing: "()"
            case .files: "_files"
            case .folders: "_files -/"
            case .words(let words): "(\(words.joined(separator: " ")))"
            }
        }
        let cases: [String] = places.map { place in
            let options: [String] = place.options.flatMap { option in
                option.spellings.map { spelling in
                    ("*\(spelling)[\(option.help)]"
                        + (option.value.map { ":\($0):\(offer(option.completion))" } ?? "")).quotedForShell
                }
            }
            let specs: [String] = options + ["*: :\(offer(place.operands))".quotedForShell]
            return "        '\(place.name)') _arguments \(specs.joined(separator: " ")) ;;"
        }
        return """
            #compdef whistle
            _whistle() {
                local command='' index word
                for ((index = 2; index < CURRENT; index++)); do
                    word=${words[index]}
                    case ${command:+$command }$word in
                        \(commandPattern)) command=${command:+$command }$word ;;
                        \(globalValuePattern)) index=$((index + 1)) ;;
                    esac
                done
                case $command in
            \(cases.joined(separator: "\n"))
                esac
            }
            if [[ $funcstack[1] == _whistle ]]; then _whistle "$@"; else compdef _whistle whistle; fi
            """
    }

    static func fish() -> String {
        func offer(_ completion: Completion) -> String {
            switch completion {
            case .nothing: "-f"
            case .files: "-F"
            case .folders: "-f -a '(__fish_complete_directories)'"
            case .words(let words): "-f -a '\(words.joined(separator: " "))'"
            }
        }
        let rules: [String] = places.flatMap { place in
            let start: String = "complete -c whistle -n '__whistle_in \"\(place.name)\"'"
            let options: [String] = place.options.map { option in
                let value: String = option.value == nil ? "" : " -r \(offer(option.completion))"
                return
                    "\(start) -l \(option.name)\(option.letter.map { " -s \($0)" } ?? "")\(value) -d \(option.help.quotedForShell)"
            }
            let commands: [String] = place.commands.map {
                "\(start) -f -a \($0.lastWord) -d \($0.summary.quotedForShell)"
            }
            return options + (commands.isEmpty ? ["\(start) \(offer(place.operands))"] : commands)
        }
        return """
            # fish completion for whistle
            function __whistle_in
                set -l found
                set -l previous ''
                for word in (commandline -opc)[2..]
                    if not contains -- $previous \(globalValueSpellings.joined(separator: " "))
                        and contains -- (string join -- ' ' $found $word) \(quotedNames.joined(separator: " "))
                        set -a found $word
                    end
                    set previous $word
                end
                test "$found" = "$argv[1]"
            end
            \(rules.joined(separator: "\n"))
            """
    }

    /// A point on the command line: before any command, or after one.
    private struct Place {
        let name: String
        let options: [Option]
        /// The commands that can come next.
        let commands: [Command]
        let operands: Completion

        init(after command: Command?) {
            name = command?.name ?? ""
            options = (command?.options ?? []) + Option.global
            commands = command == nil || name == Command.help.name ? Catalog.topLevel : command?.subcommands ?? []
            let words: [String] =
                commands.map(\.lastWord) + (name == Command.help.name ? Catalog.topics.map(\.name) : [])
            operands = words.isEmpty ? command?.operands.first?.completion ?? .nothing : .words(words)
        }
    }

    private static var places: [Place] { [Place(after: nil)] + Catalog.commands.map(Place.init) }

    private static var quotedNames: [String] { Catalog.commands.map(\.name.quotedForShell) }

    private static var commandPattern: String { quotedNames.joined(separator: "|") }

    private static var globalValueSpellings: [String] { Option.global.filter { $0.value != nil }.flatMap(\.spellings) }

    private static var globalValuePattern: String { globalValueSpellings.map { "*" + $0 }.joined(separator: "|") }
}

import re
import unittest

from run_program import SOURCE, ProgramTest


class HelpTest(ProgramTest):
    def test_each_command_is_in_the_manual_and_has_examples_with_its_own_options(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.run_program("--help").split("SUBCOMMANDS:")[1], re.M)
        self.assertIn("merge", commands)
        manual = (SOURCE / "docs/commands.md").read_text()
        for command in commands:
            self.assertRegex(manual, f"`{command}[ `]")
            options, examples = self.run_program(f"{command} --help").split("Examples:")
            self.assertIn(f"\n  slicecheck {command}", examples)
            for flag in re.findall(r" (--[a-z-]+)", examples):
                self.assertIn(flag, options)


if __name__ == "__main__":
    unittest.main()

#include "base/terminal.h"
#include "commands/commands.h"

int main(int count, char **words) {
    int status = run_command_line(count, words, NULL);
    interrupt_resume();
    return status;
}

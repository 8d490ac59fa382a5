// Looks up each line of standard input with libmythes, and prints: word, definition, synonyms.
#include <cstdio>
#include <iostream>
#include <string>

#include <mythes.hxx>

int main(int, char** paths) {
    MyThes thesaurus(paths[1], paths[2]);
    std::cout << thesaurus.get_th_encoding() << "\n";
    for (std::string word; std::getline(std::cin, word);) {
        mentry* meanings;
        int count = thesaurus.Lookup(word.c_str(), word.size(), &meanings);
        for (int meaning = 0; meaning < count; meaning++) {
            std::cout << word << "\t" << meanings[meaning].defn;
            for (int n = 0; n < meanings[meaning].count; n++) std::cout << "\t" << meanings[meaning].psyns[n];
            std::cout << "\n";
        }
        thesaurus.CleanUpAfterLookup(&meanings, count);
    }
}

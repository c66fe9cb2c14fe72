"""A taxonomy reads the same in every layout, and a slip in it is named."""

import io
import pickle

import pandas as pd
import pytest
from sklearn.base import clone

from hfslab import HierarchicalSelector, hierarchical_accuracy, read_taxonomy, tidy_patents


def read(text, **options):
    return read_taxonomy(io.BytesIO(text.encode()), **options)


def names(taxonomy):
    return sorted("|".join(taxonomy.names(path)) for path in taxonomy.classes)


@pytest.mark.parametrize(
    "text",
    [
        "id,parent,name\n1,,Tools\n11,1,Saws\n12,1,Nuts/bolts\n2,,Garden\n21,2,Seeds",
        "\ufeffOur classes\n\nName;Parent ID;Code\r\nSaws;1.0;11\r\n;;\r\nNuts/bolts;1.0;12\r\n"
        "Seeds;2.0;21\r\nTools;NULL;1\r\nGarden;0;2\r\n",
        "id,parent,name\nroot,,\n1,root,Tools\n11,tools,Saws\n12,1,Nuts/bolts\n2,Root,Garden\n21,2,Seeds",
        "parent,child\nTools,Saws\nTools,Nuts/bolts\nGarden,Seeds\nTools,Saws",
        "Tools\tSaws\nTools\tNuts/bolts\nGarden\tSeeds",
        "name,parent\nSaws,Tools\nNuts/bolts,Tools\nSeeds,Garden",
        "path\nTools > Saws\n\uff54ools > Nuts/bolts\nGarden > Seeds",
        "Tools\nTools > Saws\nTools > Nuts/bolts\nGarden > Seeds",
        "id,name\n1,Tools\n1.1,Saws\n1.2,Nuts/bolts\n2,Garden\n2.1,Seeds",
        "Level 1,Level 2\nTools,Saws\nTools,Nuts/bolts\nGarden,\nGarden,Seeds",
        "subcategory,category\nSaws,Tools\nNuts/bolts,Tools\nSeeds,Garden",
        "path\nAll > Tools > Saws\nAll > Tools > Nuts/bolts\nAll > Garden > Seeds",
        "path\nTools » Saws\nTools » Nuts/bolts\nGarden » Seeds",
        "l1,l2,l3\nroot,Tools,Saws\nroot,Tools,Nuts/bolts\nroot,Garden,Seeds\nroot,Garden,NULL",
        "id,parent,name\n9,\\N,All products\n1,9,Tools\n11,1,Saws\n12,1,Nuts/bolts\n2,9,Garden\n"
        "21,2,Seeds\nTotal: 6 classes,,",
        "Level 1,Level 1 name,Level 2 code,Level 2 name\n01,Tools,01,Saws\n01,,02,Nuts/bolts\n"
        "02,Garden,01,Seeds",
        "Category,Category ID,Subcategory\nTools,1,Saws\nTools,1,Nuts/bolts\nGarden,2,Seeds",
        "category name,subcategory name\nTools,Saws\nTools,Nuts/bolts\nGarden,Seeds",
    ],
)
@pytest.mark.filterwarnings("error", "ignore:The last row")
def test_every_layout_gives_the_same_tree(text):
    taxonomy = read(text)
    assert names(taxonomy) == ["Garden", "Garden|Seeds", "Tools", "Tools|Nuts/bolts", "Tools|Saws"]
    assert taxonomy("saws") == taxonomy("Tools/Saws") == taxonomy(" TOOLS > saws")
    assert taxonomy("Tools/Nuts∕bolts") == taxonomy("Nuts/bolts")


def test_columns_can_be_named_and_descriptions_are_kept():
    text = "Nr,Über,Titel,Text\nC,,Firmen,\nC15,C,Ergebnis,Gewinn und Verlust"
    named = {"id_column": "Nr", "parent_column": "Über", "name_column": "Titel"}
    taxonomy = read(text, **named, description_column="Text")
    assert taxonomy.table().iloc[1].tolist() == ["C15", "C", 2, "Ergebnis", "Gewinn und Verlust"]
    assert taxonomy("C15") == ("C", "C15") and taxonomy.title("c15") == "Ergebnis"


@pytest.mark.parametrize(
    "text, says",
    [
        ("id,parent\na,c\nb,a\nc,b\nd,", "cycle, a > b > c > a"),
        ("id,parent\na,a", "cycle, a > a"),
        ("id,parent\na,\nb,\nc,a\nc,b", "'c' has two parents, 'a' in line 4 and 'b' in line 5"),
        ("id,parent\na,\nb,aa", "the parent of 'b', in line 3, is 'aa'"),
        ("id,parent,name\na,,One\na,,Two", "lines 2 and 3"),
        ("id,path\n1,a/b\n1,a/c", "'1' is the id of two classes"),
        ("level1,level2\na,b\n,c", "below a blank"),
        ("level1,level2\na,b\n〃,c", "below a blank"),
        ("Department,Category,Subcategory\nMen,Shoes,Boots", "'Department' may be a level"),
        ("level1,level2,Item\na,b,x\na,b,y", "'Item' may be a level"),
        ("level1,level2\na/b,c\na,b", "is the id of two classes"),
        ("id,above\na,\nb,a", "no column says where"),
        ("Nr,Titel\n1,Eins\n2,Zwei", "does not say what its columns hold"),
        ("id,parent\n" + "".join(f"n{n + 1},n{n}\n" for n in range(5000)), "30 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_a_slip_is_named(text, says):
    with pytest.raises(ValueError, match=says):
        read(text)


@pytest.mark.parametrize(
    "text, says",
    [
        ("parent,child\nHardware,Laptop\nLabtop,Battery", "'Labtop' is read as a top.*'Laptop'"),
        ("path\nShop > a\nShop > b", "Every class lies under 'Shop'"),
        ("owner,level1,level2\nAnn,a,b\nBo,c,d", "and not 'owner'"),
    ],
)
def test_a_doubtful_tree_is_noted(text, says):
    with pytest.warns(UserWarning, match=says):
        read(text)


def test_a_label_may_keep_the_root_that_is_dropped():
    taxonomy = read("path\nAll > a > b\nAll > c")
    assert taxonomy("all/a/b") == taxonomy("a > b") == ("a", "b")


def test_a_label_that_is_not_one_class_is_named():
    taxonomy = read("path\ntools/other\ngarden/other\ngarden/seeds")
    with pytest.raises(ValueError, match="'garden/seed' is not in the taxonomy.*'garden/seeds'"):
        taxonomy("garden/seed")
    with pytest.raises(ValueError, match="could be 'tools/other' or 'garden/other'"):
        taxonomy("other")


def test_it_serves_wherever_a_hierarchy_does():
    taxonomy = read("id,parent\n1,\n11,1\n12,1\n2,\n21,2")
    assert hierarchical_accuracy([11, "21"], [12.0, "21"], hierarchy=taxonomy) == 0.75
    selector = clone(HierarchicalSelector(1, hierarchy=taxonomy)).fit([[1, 1], [0, 1]], [11, 21])
    assert pickle.loads(pickle.dumps(selector)).hierarchy == taxonomy
    table = pd.DataFrame({"text": ["saw", "seed"], "label": ["11", "21"]})
    assert tidy_patents(table, level=1, hierarchy=taxonomy)[0].label.tolist() == ["1", "2"]

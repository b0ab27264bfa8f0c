<tool id="chromlineage_branches" name="chromlineage branches" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>differential accessibility along each branch of the lineage</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/branches.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-branches"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@ADD_PASTED_TREE@
@LINK_INPUTS@
@COMMAND@
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <configfiles>
        <expand macro="pasted_tree"/>
    </configfiles>
    <inputs>
        <expand macro="--calls"/>
        <expand macro="lineage"/>
        <expand macro="--levels"/>
        <expand macro="--genes"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="cell_types.tsv"/>
        <expand macro="changes.tsv"/>
        <expand macro="branches.tsv"/>
    </outputs>
    <tests>
        <!-- The erythroid and myeloid programmes open where they were planted. -->
        <test expect_num_outputs="4">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <conditional name="lineage">
                <param name="source" value="history"/>
                <param name="tree" value="tree.csv" ftype="csv"/>
            </conditional>
            <section name="advanced">
                <param name="permutations" value="99"/>
            </section>
            <output name="branches">
                <assert_contents>
                    <has_line_matching expression="CMP\tMEP\t\.\t1\d\d\t.*"/>
                </assert_contents>
            </output>
            <output name="changes">
                <assert_contents>
                    <has_line_matching expression=".*\tgained:GMP\tCMP\tGMP\tgained\t.*" min="100"/>
                </assert_contents>
            </output>
            <output name="cell_types">
                <assert_contents>
                    <has_line_matching expression="Ery\ttrue\tfalse\t.*"/>
                    <has_line_matching expression="Microglia\tfalse\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Differential accessibility along a lineage: finds which loci open and which close at each step of differentiation.
It also tests the lineage against the data, and flags cell types that fit better elsewhere, as swapped samples do.

**What to give it**

The calls, the lineage, and the levels from *chromlineage levels*. With levels, each change has a fold change and a
probability, and with replicates a q-value. Without them, the changes are the plain differences of the calls, which
follow each sample's depth. Genes give each change its nearest gene.

@TREE_HELP@

**How to read the result**

Look at **Fit of each cell type** first. If ``misplaced`` is true, check that sample's label and its place in the tree;
``better_place`` and ``swapped_with`` say what the data suggest.

**Differential accessibility summary by branch** counts the changes between each parent and child.

**Differentially accessible loci by branch** lists them, in groups such as ``gained:MEP``. Give it to *chromlineage enrichment* to find
the motifs that go with each step.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
